package io.tapelake.benchmarks.detectors;

import io.tapelake.detection.Alert;
import io.tapelake.detection.OrderBook;
import io.tapelake.detection.Reference;
import io.tapelake.detection.Rule;
import io.tapelake.detection.Side;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.nasdaq.ItchFile;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.zip.GZIPInputStream;

/** A real exchange feed whose orders are dealt at random to owners, who thus do nothing wrong. */
final class RealFlow {
  static final List<String> FILES =
      List.of(
          "itch/aapl-20200130.itch",
          "lobster/AMZN_message_20k.csv.gz",
          "lobster/AAPL_2012-06-21_message_50.csv.gz");
  private static final long LOBSTER_MIDNIGHT_NS =
      Instant.parse("2012-06-21T04:00:00Z").getEpochSecond() * 1_000_000_000;
  private static final List<String> LOBSTER_TYPES =
      List.of("ADD", "CANCEL", "DELETE", "EXECUTE", "TRADE");

  private final Tape feed = new Tape();
  private int events;

  /**
   * The result of one deal.
   *
   * @param events the feed's messages
   * @param alerts of spoofing and layering, other than the planted case's
   */
  record Result(int events, List<Alert> alerts, boolean caught) {}

  RealFlow(Path file) throws IOException {
    String name = file.getFileName().toString();
    try (InputStream in = Files.newInputStream(file)) {
      if (name.endsWith(".itch")) {
        new ItchFile().decode(in, DecodeOptions.of(name), feed);
      } else {
        String csv = new String(new GZIPInputStream(in).readAllBytes(), StandardCharsets.US_ASCII);
        csv.lines().forEach(line -> feed.add(lobster(line, name.substring(0, 4)), Dealer.FEED));
      }
    }

    events = 0;
    feed.forEach(channel -> true, (event, channel) -> events++);
  }

  /** Deals the orders, and plants one case at a place and on a side that the seed decides. */
  Result deal(long seed, boolean book, Thresholds thresholds) {
    Dealer dealer = new Dealer(seed);
    OrderBook orders = new OrderBook();
    int[] untilPlanting = {events / 4 + (int) Math.floorMod(seed * 7_919, events / 2L)};
    feed.forEach(
        channel -> true,
        (event, channel) -> {
          orders.apply(event);
          dealer.deal(event);
          if (untilPlanting[0]-- <= 0 && orders.bids().size() > 0 && orders.asks().size() > 0) {
            dealer.plant(event, orders, seed % 2 == 0 ? Side.BUY : Side.SELL);
            untilPlanting[0] = Integer.MAX_VALUE;
          }
        });
    List<Alert> alerts =
        dealer
            .tape
            .play(channel -> book || !channel.equals(Dealer.FEED), thresholds, Reference.NONE)
            .open()
            .stream()
            .filter(alert -> alert.rule() == Rule.SPOOFING || alert.rule() == Rule.LAYERING)
            .toList();
    List<Alert> others = alerts.stream().filter(a -> !a.owner().equals(Dealer.CULPRIT)).toList();
    return new Result(events, others, others.size() < alerts.size());
  }

  private Event lobster(String line, String symbol) {
    String[] cells = line.split(",", -1);
    long nanos = new BigDecimal(cells[0]).movePointRight(9).longValue();
    return new Event(EventTable.MARKET_DATA)
        .set(Column.TS_NS, LOBSTER_MIDNIGHT_NS + nanos)
        .set(Column.TRADING_DATE, LocalDate.of(2012, 6, 21).toEpochDay())
        .set(Column.SEQUENCE, ++events)
        .set(Column.VENUE, "XNAS")
        .set(Column.SYMBOL, symbol)
        .set(Column.EVENT_TYPE, LOBSTER_TYPES.get(Integer.parseInt(cells[1]) - 1))
        .set(Column.ORDER_REFERENCE, Long.parseLong(cells[2]))
        .set(Column.QUANTITY, Long.parseLong(cells[3]) * 100_000_000)
        .set(Column.PRICE, Long.parseLong(cells[4]) * 10_000)
        .set(Column.SIDE, cells[5].equals("1") ? "BUY" : "SELL");
  }
}
