package io.tapelake.faults.truth;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One day of TotalView-ITCH 5.0 in BinaryFILE framing. Not thread-safe. */
public final class ItchTape {
  private static final String CHANNEL = "XNAS.itch";
  private static final int MOST_ORDERS = 400;

  private record Order(long reference, int locate, boolean isBuy, int shares, int price) {}

  private final Truth truth;
  private final LocalDate day;
  private final Random random;
  private final Instant midnight;
  private final List<Order> book = new ArrayList<>();
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();
  private final ByteBuffer frame = ByteBuffer.allocate(64);
  private long clock = Duration.ofHours(9).plusMinutes(30).toNanos();
  private long sequence;

  public ItchTape(Truth truth, LocalDate day, long seed) {
    this.truth = truth;
    this.day = day;
    this.random = new Random(seed);
    this.midnight = day.atStartOfDay(ZoneId.of("America/New_York")).toInstant();
  }

  /** Adds this many readable messages, with an unreadable one among them, and gives the file. */
  public byte[] grow(int messages) {
    for (int i = 0; i < messages; i++) {
      if (i == messages / 2) {
        unreadable();
      }

      next();
    }

    return file.toByteArray();
  }

  private void next() {
    if (book.size() < 20 || (book.size() < MOST_ORDERS && random.nextInt(100) < 40)) {
      add();
      return;
    }

    Order order = book.remove(random.nextInt(book.size()));
    switch (random.nextInt(4)) {
      case 0 -> execute(order);
      case 1 -> cancel(order);
      case 2 -> replace(order);
      default -> finish(start('D', "DELETE", order).with("quantity", order.shares()));
    }
  }

  private void add() {
    Order order = place(1 + random.nextInt(Truth.SYMBOLS.size()), random.nextBoolean());
    Row row = start('A', "ADD", order).with("quantity", order.shares());
    frame.put((byte) (order.isBuy() ? 'B' : 'S')).putInt(order.shares());
    frame.put("%-8s".formatted(symbol(order)).getBytes(US_ASCII)).putInt(order.price());
    finish(row);
  }

  private void execute(Order order) {
    Row row = start('E', "EXECUTE", order).with("printable", true);
    reduce(order, row);
    long match = random.nextLong(1, Long.MAX_VALUE);
    frame.putLong(match);
    finish(row.with("match_id", match));
  }

  private void cancel(Order order) {
    Row row = start('X', "CANCEL", order);
    reduce(order, row);
    finish(row);
  }

  private void replace(Order old) {
    Order order = place(old.locate(), old.isBuy());
    Row row = start('U', "REPLACE", old);
    frame.putLong(order.reference()).putInt(order.shares()).putInt(order.price());
    finish(
        row.with("previous_venue_order_id", old.reference())
            .with("venue_order_id", order.reference())
            .with("quantity", order.shares())
            .with("price", BigDecimal.valueOf(order.price(), 4)));
  }

  private Order place(int locate, boolean isBuy) {
    Order order =
        new Order(
            sequence + 1, locate, isBuy, random.nextInt(1, 5000), random.nextInt(1, 9_000_000));
    book.add(order);
    return order;
  }

  private void reduce(Order order, Row row) {
    int shares = 1 + random.nextInt(order.shares());
    int left = order.shares() - shares;
    if (left > 0) {
      book.add(new Order(order.reference(), order.locate(), order.isBuy(), left, order.price()));
    }

    frame.putInt(shares);
    row.with("quantity", shares).with("leaves_quantity", left);
  }

  /** Writes as far as the order's reference, which all five types have in the same place. */
  private Row start(char type, String event, Order order) {
    clock += random.nextInt(1, 20_000_000);
    int tracking = random.nextInt(1 << 16);
    frame.clear().putShort((short) 0).put((byte) type);
    frame.putShort((short) order.locate()).putShort((short) tracking);
    frame.putShort((short) (clock >>> 32)).putInt((int) clock).putLong(order.reference());
    return Row.at(midnight.plusNanos(clock), day)
        .with("venue", "XNAS")
        .with("message_type", type)
        .with("event_type", event)
        .with("stock_locate", order.locate())
        .with("tracking_number", tracking)
        .with("venue_order_id", order.reference())
        .with("symbol", symbol(order))
        .with("side", order.isBuy() ? "BUY" : "SELL")
        .with("price", BigDecimal.valueOf(order.price(), 4))
        .with("match_id", null);
  }

  private void finish(Row row) {
    write();
    truth.event(truth.marketData, CHANNEL, sequence, row);
  }

  /** A type that the protocol does not have, with text that no other message has. */
  private void unreadable() {
    int position = file.size();
    frame.clear().putShort((short) 0).put(("z" + day + "/" + sequence).getBytes(US_ASCII));
    byte[] raw = write();
    truth.deadLetter(
        CHANNEL,
        new Row()
            .with("raw", raw)
            .with("trading_date", day)
            .with("position", position)
            .with("sequence", sequence));
  }

  private byte[] write() {
    frame.putShort(0, (short) (frame.position() - 2));
    byte[] bytes = new byte[frame.position()];
    frame.get(0, bytes);
    file.writeBytes(bytes);
    sequence++;
    return bytes;
  }

  private static String symbol(Order order) {
    return Truth.SYMBOLS.get(order.locate() - 1);
  }
}
