package io.tapelake.jobs.live;

import io.tapelake.detection.EventOrder;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds one shard's events until its {@link FeedClock} lets them go, in event-time order. */
final class Merge {
  private final FeedClock clock;
  private final PriorityQueue<Held> held =
      new PriorityQueue<>(
          ((Comparator<Held>)
                  (a, b) -> EventOrder.compare(a.head(), a.channel, b.head(), b.channel))
              .thenComparingLong(batch -> batch.offset));

  /** A record's events, of which those before {@code next} have gone. */
  private static final class Held {
    final boolean orders;
    final long offset;
    final long horizonNs;
    final byte[] value;
    final String channel;
    final List<Event> events;
    int next;

    Held(boolean orders, long offset, long horizonNs, byte[] value, Batch batch) {
      this.orders = orders;
      this.offset = offset;
      this.horizonNs = horizonNs;
      this.value = value;
      this.channel = batch.channel();
      this.events = new ArrayList<>(batch.events());
      for (Event event : events) {
        // Without a time it goes at once, and counts as late.
        if (event.has(Column.TS_NS) && event.number(Column.TS_NS) > horizonNs) {
          event.unset(Column.TS_NS);
        }
      }

      events.sort((a, b) -> EventOrder.compare(a, channel, b, channel));
    }

    Event head() {
      return events.get(next);
    }

    Point point(int index) {
      Event event = events.get(index);
      long time = event.has(Column.TS_NS) ? event.number(Column.TS_NS) : Long.MIN_VALUE;
      return time == Long.MIN_VALUE ? Point.START : new Point(time, orders, channel);
    }
  }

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

    Held events = new Held(record.orders(), record.offset(), clock.horizonNs(), value, batch);
    if (!events.events.isEmpty()) {
      held.add(events);
    }

    if (batch.heartbeatNs().isPresent()) {
      long time = batch.heartbeatNs().getAsLong();
      if (time <= events.horizonNs) {
        clock.heard(new Point(time, record.orders(), batch.channel()));
      } else if (!events.events.isEmpty()) {
        clock.heard(events.point(events.events.size() - 1));
      }
    }
  }

  /** Gives each event that may go, with its channel, and returns the time before which all have. */
  long release(BiConsumer<Event, String> events) {
    Point complete = clock.complete();
    while (!held.isEmpty() && held.element().point(held.element().next).compareTo(complete) <= 0) {
      Held first = held.remove();
      events.accept(first.head(), first.channel);
      if (++first.next < first.events.size()) {
        held.add(first);
      }
    }

    return complete.tsNs();
  }

  void write(DataOutput out) throws IOException {
    clock.write(out);
    out.writeInt(held.size());
    for (Held batch : held) {
      out.writeBoolean(batch.orders);
      out.writeLong(batch.offset);
      out.writeInt(batch.next);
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
      Held batch =
          new Held(orders, offset, horizonNs, value, Batch.parse(table(orders), value, "", 0, 0));
      batch.next = next;
      held.add(batch);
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
