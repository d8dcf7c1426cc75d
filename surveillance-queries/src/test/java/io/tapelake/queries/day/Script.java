package io.tapelake.queries.day;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Column;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Writes one symbol's day by hand, as ITCH and FIX bytes. Times are New York's, in winter. */
public final class Script {
  private final LocalDate date;
  private final String symbol;
  private final ByteArrayOutputStream itch = new ByteArrayOutputStream();
  private final StringBuilder fix = new StringBuilder();
  private long references;
  private long bid;
  private long ask;
  private int reports;

  public Script(LocalDate date, String symbol) {
    this.date = date;
    this.symbol = symbol;
  }

  /** Replaces the book with 1,000 shares on each side. A null price leaves that side empty. */
  public Script quote(String time, String bidPrice, String askPrice) {
    for (long reference : new long[] {bid, ask}) {
      if (reference != 0) {
        send(message('D', time).putLong(reference));
      }
    }

    this.bid = add(time, 'B', bidPrice);
    this.ask = add(time, 'S', askPrice);
    return this;
  }

  public Script trade(String time, int shares, String price, long match) {
    return send(
        message('P', time)
            .putLong(0)
            .put((byte) 'B')
            .putInt(shares)
            .put(stock())
            .putInt(ticks(price))
            .putLong(match));
  }

  public Script breakTrade(String time, long match) {
    return send(message('B', time).putLong(match));
  }

  public List<DayLake.Row> rows() {
    return together(this);
  }

  /** Some symbols' events, with their market data as one whole feed. */
  public static List<DayLake.Row> together(Script... scripts) {
    List<DayLake.Row> feed = new ArrayList<>();
    StringBuilder log = new StringBuilder();
    for (Script script : scripts) {
      feed.addAll(script.marketData());
      log.append(script.fix);
    }

    List<DayLake.Row> rows = new ArrayList<>();
    if (!feed.isEmpty()) {
      rows.addAll(systemEvent(scripts[0].date, "03:00:00", 'O'));
      feed.sort(Comparator.comparingLong(row -> Fields.time(row.event())));
      rows.addAll(feed);
      rows.addAll(systemEvent(scripts[0].date, "20:05:00", 'C'));
      for (int i = 0; i < rows.size(); i++) {
        rows.get(i).event().set(Column.SEQUENCE, i + 1);
      }
    }

    if (!log.isEmpty()) {
      rows.addAll(DayLake.decode("day.fix", log.toString().getBytes(UTF_8)));
    }

    return rows;
  }

  /** An execution report with these fields, parted by bars. */
  public Script report(String time, String fields) {
    String stamp = stamp(time);
    String body =
        "35=8|49=BROKER|56=FIRM|34=%d|52=%s|60=%s|55=%s|%s%s|"
            .formatted(
                ++reports,
                stamp,
                stamp,
                symbol,
                fields.contains("|17=") ? "" : "17=E" + reports + "|",
                fields)
            .replace('|', '\u0001');
    String message = "8=FIX.4.4\u00019=" + body.length() + '\u0001' + body;
    fix.append(message).append("10=%03d\u0001\n".formatted(message.chars().sum() % 256));
    return this;
  }

  public String stamp(String time) {
    return DateTimeFormatter.ofPattern("uuuuMMdd-HH:mm:ss.SSSSSSSSS")
        .format(date.atTime(LocalTime.parse(time)).plusHours(5));
  }

  private List<DayLake.Row> marketData() {
    return itch.size() == 0 ? List.of() : DayLake.decode(date + ".itch", itch.toByteArray());
  }

  private static List<DayLake.Row> systemEvent(LocalDate date, String time, char code) {
    return new Script(date, "")
        .send(message('S', time).putShort(1, (short) 0).put((byte) code))
        .marketData();
  }

  private long add(String time, char side, String price) {
    if (price == null) {
      return 0;
    }

    send(
        message('A', time)
            .putLong(++references)
            .put((byte) side)
            .putInt(1000)
            .put(stock())
            .putInt(ticks(price)));
    return references;
  }

  private static ByteBuffer message(char type, String time) {
    long nanos = LocalTime.parse(time).toNanoOfDay();
    return ByteBuffer.allocate(64)
        .put((byte) type)
        .putShort((short) 1)
        .putShort((short) 0)
        .putShort((short) (nanos >> 32))
        .putInt((int) nanos);
  }

  private Script send(ByteBuffer message) {
    byte[] bytes = new byte[message.position()];
    message.get(0, bytes);
    itch.write(0);
    itch.write(bytes.length);
    itch.writeBytes(bytes);
    return this;
  }

  private byte[] stock() {
    return "%-8s".formatted(symbol).getBytes(UTF_8);
  }

  private static int ticks(String price) {
    return new BigDecimal(price).movePointRight(4).intValueExact();
  }
}
