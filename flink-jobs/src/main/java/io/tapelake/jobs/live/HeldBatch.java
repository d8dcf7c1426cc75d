package io.tapelake.jobs.live;

import io.tapelake.detection.EventOrder;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchRows;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnValues;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A record's events in {@link EventOrder}, of which those before {@link #next} have gone. Only the
 * first that waits is an object, since a busy feed has hundreds of thousands waiting.
 */
final class HeldBatch implements Comparable<HeldBatch> {
  final boolean orders;
  final long offset;
  final long horizonNs;
  final byte[] value;
  final String channel;

  private final BatchRows rows;
  private final int[] order;
  private final Event head;
  private int next;

  HeldBatch(long offset, long horizonNs, byte[] value, Batch batch, int next) {
    this.orders = batch.table() == EventTable.ORDERS;
    this.offset = offset;
    this.horizonNs = horizonNs;
    this.value = value;
    this.channel = batch.channel();
    this.rows = new BatchRows(batch);
    this.head = new Event(batch.table());
    this.order = isInOrder(batch) ? IntStream.range(0, batch.rowCount()).toArray() : sort(batch);
    moveTo(next);
  }

  int next() {
    return next;
  }

  boolean isEmpty() {
    return next == order.length;
  }

  /** Valid until {@link #drop}. */
  Event head() {
    return head;
  }

  void drop() {
    moveTo(next + 1);
  }

  boolean headIsWithin(Point complete) {
    return (head.has(Column.TS_NS) && head.number(Column.TS_NS) < complete.tsNs())
        || point(head).compareTo(complete) <= 0;
  }

  Point lastPoint() {
    return point(fill(order[order.length - 1], new Event(head.table())));
  }

  @Override
  public int compareTo(HeldBatch other) {
    int byHead = EventOrder.compare(head, channel, other.head, other.channel);
    return byHead != 0 ? byHead : Long.compare(offset, other.offset);
  }

  private void moveTo(int index) {
    this.next = index;
    if (!isEmpty()) {
      fill(order[next], head);
    }
  }

  private Event fill(int row, Event event) {
    rows.fill(row, event);
    // Without a time it goes at once, and counts as late.
    boolean isBeyond = event.has(Column.TS_NS) && event.number(Column.TS_NS) > horizonNs;
    return isBeyond ? event.unset(Column.TS_NS) : event;
  }

  private Point point(Event event) {
    long time = event.has(Column.TS_NS) ? event.number(Column.TS_NS) : Long.MIN_VALUE;
    return time == Long.MIN_VALUE ? Point.START : new Point(time, orders, channel);
  }

  /** The usual case, which two columns are enough to tell. */
  private boolean isInOrder(Batch batch) {
    ColumnValues times = batch.column(Column.TS_NS);
    ColumnValues sequences = batch.column(Column.SEQUENCE);
    int count = batch.rowCount();
    if (times.valuesBefore(count) < count || sequences.valuesBefore(count) < count) {
      return false;
    }

    for (int row = 1; row < count; row++) {
      if (times.value(row) < times.value(row - 1)
          || sequences.value(row) <= sequences.value(row - 1)) {
        return false;
      }
    }

    return count == 0 || times.value(count - 1) <= horizonNs;
  }

  private int[] sort(Batch batch) {
    List<Event> events =
        IntStream.range(0, batch.rowCount())
            .mapToObj(row -> fill(row, new Event(batch.table())))
            .toList();
    return IntStream.range(0, events.size())
        .boxed()
        .sorted((a, b) -> EventOrder.compare(events.get(a), channel, events.get(b), channel))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
