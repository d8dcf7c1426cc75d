package io.tapelake.jobjar;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** A live feed that buys one share at a time, over many symbols, until it is told to stop. */
final class Fills implements AutoCloseable {
  static final String ACCOUNT = "STEADY";
  static final int SYMBOLS = 16;

  private static final Channel CHANNEL =
      new Channel("fills", "fills", null, Channel.Identity.SEQUENCE);

  private final LocalDate day = LocalDate.now(ZoneOffset.UTC);
  private final CompletableFuture<Long> count;
  private volatile boolean stopped;

  Fills(KafkaSettings kafka) {
    this.count =
        CompletableFuture.supplyAsync(
            () -> publish(kafka), task -> new Thread(task, "fills").start());
  }

  /** Busts the first fill, and returns how many there were. */
  long finish() {
    close();
    return count.join();
  }

  @Override
  public void close() {
    this.stopped = true;
  }

  private long publish(KafkaSettings kafka) {
    try (Publisher publisher = Publisher.openLive(kafka)) {
      Intake intake = new Intake(publisher, "fills", warning -> {});
      Origin origin = new Origin(CHANNEL);
      long fills = 0;
      while (!stopped) {
        fills++;
        intake.events(
            origin.next(CHANNEL, fills, Origin.UNKNOWN, fills),
            List.of(event("FILL", fills).set(Column.EXEC_ID, "E" + fills)));
        if (fills % SYMBOLS == 0) {
          intake.commit();
          LockSupport.parkNanos(500_000_000);
        }
      }

      Event bust = event("BUST", 1).set(Column.EXEC_ID, "B1").set(Column.REF_EXEC_ID, "E1");
      intake.events(
          origin.next(CHANNEL, fills + 1, Origin.UNKNOWN, fills + 1),
          List.of(bust.set(Column.SEQUENCE, fills + 1)));
      intake.finish();
      return fills;
    }
  }

  private Event event(String type, long fill) {
    Instant now = Instant.now();
    return new Event(EventTable.ORDERS)
        .set(Column.EVENT_TYPE, type)
        .set(Column.SEQUENCE, fill)
        .set(Column.TS_NS, now.getEpochSecond() * 1_000_000_000L + now.getNano())
        .set(Column.TRADING_DATE, day.toEpochDay())
        .set(Column.VENUE, "XNAS")
        .set(Column.SYMBOL, "S" + fill % SYMBOLS)
        .set(Column.ACCOUNT, ACCOUNT)
        .set(Column.ORDER_ID, "O" + fill)
        .set(Column.CLIENT_ORDER_ID, "C" + fill)
        .set(Column.SIDE, "BUY")
        .set(Column.LAST_PRICE, 10 * Decimals.ONE)
        .set(Column.LAST_QUANTITY, Decimals.ONE)
        .set(Column.LEAVES_QUANTITY, 0);
  }
}
