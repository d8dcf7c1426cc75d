package io.tapelake.jobs.live;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds one shard's events until its {@link FeedClock} lets them go, in event-time order. */
final class Merge {
  private final FeedClock clock;
  private final PriorityQueue<HeldBatch> held = new PriorityQueue<>();

  Merge(Duration maxWait) {
    this.clock = new FeedClock(maxWait);
  }

  void add(ShardRecord record) {
    clock.tick(record.millis());
    byte[] value = record.value();
    Batch batch = value == null ? null : parse(record.orders(), value);
    if (value == null || batch == null) {
      return;
    }

    HeldBatch events = new HeldBatch(record.offset(), clock.horizonNs(), value, batch, 0);
    if (!events.isEmpty()) {
      held.add(events);
    }

    if (batch.heartbeatNs().isPresent()) {
      long time = batch.heartbeatNs().getAsLong();
      if (time <= events.horizonNs) {
        clock.heard(new Point(time, record.orders(), batch.channel()));
      } else if (!events.isEmpty()) {
        clock.heard(events.lastPoint());
      }
    }
  }

  /**
   * Gives each event that may go, with its channel, and returns the time before which all have. An
   * event is valid only during the call.
   */
  long release(BiConsumer<Event, String> events) {
    Point complete = clock.complete();
    while (!held.isEmpty() && held.element().headIsWithin(complete)) {
      HeldBatch first = held.remove();
      do {
        events.accept(first.head(), first.channel);
        first.drop();
      } while (!first.isEmpty()
          && first.headIsWithin(complete)
          && (held.isEmpty() || first.compareTo(held.element()) < 0));

      if (!first.isEmpty()) {
        held.add(first);
      }
    }

    return complete.tsNs();
  }

  void write(DataOutput out) throws IOException {
    clock.write(out);
    out.writeInt(held.size());
    for (HeldBatch batch : held) {
      out.writeBoolean(batch.orders);
      out.writeLong(batch.offset);
      out.writeInt(batch.next());
      out.writeLong(batch.horizonNs);
      out.writeInt(batch.value.length);
      out.write(batch.value);
    }
  }

  void read(DataInput in) throws IOException {
    clock.read(in);
    for (int left = in.readInt(); left > 0; left--) {
      boolean orders = in.readBoolean();
      long offset = in.readLong();
      int next = in.readInt();
      long horizonNs = in.readLong();
      byte[] value = new byte[in.readInt()];
      in.readFully(value);
      Batch batch = Batch.parse(table(orders), value, "", 0, 0);
      held.add(new HeldBatch(offset, horizonNs, value, batch, next));
    }
  }

  private static @Nullable Batch parse(boolean orders, byte[] value) {
    try {
      return Batch.parse(table(orders), value, "", 0, 0);
    } catch (BatchException.NewerContract e) {
      throw new TapelakeException(
          "Cannot read a live record: " + e.getMessage() + ". Upgrade the job.", e);
    } catch (BatchException e) {
      // The archive job makes a dead letter of it.
      return null;
    }
  }

  private static EventTable table(boolean orders) {
    return orders ? EventTable.ORDERS : EventTable.MARKET_DATA;
  }
}
