package io.tapelake.faults.truth;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that the tables must hold, noted as the input is made up. Thread-safe. */
public final class Truth {
  static final List<String> SUMS =
      List.of(
          "messages",
          "stored",
          "events",
          "dead_letters",
          "duplicates",
          "session_messages",
          "other_messages",
          "flagged",
          "missing");

  static final List<String> SYMBOLS =
      List.of("AAPL", "AMZN", "CSCO", "F", "GOOGL", "INTC", "MSFT", "NVDA", "QQQ", "SPY", "TSLA");

  private static final LocalDate FIRST_DAY = LocalDate.of(2024, 3, 8);

  final Expected marketData = new Expected("market_data", "channel", "trading_date", "sequence");
  final Expected orders = new Expected("orders", "channel", "trading_date", "sequence");
  final Expected deadLetters = new Expected("dead_letters", "raw");
  final Expected executions = new Expected("executions", "match_id");

  private final Map<String, Map<String, Long>> sums = new TreeMap<>();

  /** The weekday with this number, from 0. New York's clocks change between the first two. */
  public static LocalDate day(int number) {
    return FIRST_DAY
        .datesUntil(LocalDate.MAX)
        .filter(day -> day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0)
        .skip(number)
        .findFirst()
        .orElseThrow();
  }

  /** The tables that gain exactly one row for each that is noted. */
  public List<Expected> appendOnly() {
    return List.of(marketData, orders, deadLetters);
  }

  public int marketEvents() {
    return marketData.size();
  }

  void event(Expected table, String channel, long sequence, Row row) {
    table.put(row.with("channel", channel).with("sequence", sequence).with("flags", List.of()));
    count(channel, "stored", "events");
  }

  void deadLetter(String channel, Row row) {
    deadLetters.put(row.with("channel", channel));
    count(channel, "dead_letters");
  }

  /** Counts one message of a channel, in these columns of {@code receipts}. */
  synchronized void count(String channel, String... columns) {
    Map<String, Long> counts = sums.computeIfAbsent(channel, unused -> new TreeMap<>());
    counts.merge("messages", 1L, Long::sum);
    for (String column : columns) {
      counts.merge(column, 1L, Long::sum);
    }
  }

  /** One row for each channel, with the sums of its receipts. */
  synchronized Expected receipts() {
    Expected receipts = new Expected("receipts", "channel");
    sums.forEach(
        (channel, counts) -> {
          Row row = new Row().with("channel", channel);
          SUMS.forEach(column -> row.with(column, counts.getOrDefault(column, 0L)));
          receipts.put(row);
        });
    return receipts;
  }
}
