package io.tapelake.http;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.events.v1.ChannelMarks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The real intake over a Kafka that is a list, and that can be made to fail. */
final class MemoryGateway extends TestGateway {
  final AtomicInteger opened = new AtomicInteger();
  final AtomicInteger closed = new AtomicInteger();
  final AtomicInteger replays = new AtomicInteger();
  volatile Runnable beforeOpen = () -> {};
  volatile Runnable beforeCommit = () -> {};
  volatile Runnable afterCommit = () -> {};
  volatile int messagesPerCommit = Integer.MAX_VALUE;

  private final Map<Channel, List<ChannelMarks>> marks = new HashMap<>();
  private final List<Event> rows = new ArrayList<>();

  static void fail() {
    throw new TapelakeException("Cannot use Kafka at broker-7: it is away.");
  }

  synchronized List<Map<String, Object>> rows(EventTable table) {
    return rows.stream().filter(row -> row.table() == table).map(EventValues::of).toList();
  }

  List<Object> column(String name) {
    return rows(EventTable.ORDERS).stream().map(row -> row.get(name)).toList();
  }

  long receiptSum(String name) {
    return rows(EventTable.RECEIPTS).stream().mapToLong(row -> (Long) row.get(name)).sum();
  }

  @Override
  public LiveSink open() {
    beforeOpen.run();
    opened.incrementAndGet();
    return new IntakeSink(new Transaction(), closed::incrementAndGet);
  }

  /** Shuffled, and with no column that was not asked for. */
  @Override
  public synchronized void replay(Selection selection, Consumer<Event> consumer) {
    replays.incrementAndGet();
    List<Event> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, new Random(rows.size()));
    for (Event row : shuffled) {
      if (matches(selection, row)) {
        Event copy = row.copy();
        for (Column column : row.table().columns()) {
          if (!selection.columns().contains(column)) {
            copy.unset(column);
          }
        }

        consumer.accept(copy);
      }
    }
  }

  private final class Transaction implements Destination {
    private final List<Runnable> waiting = new ArrayList<>();
    private int messages;

    @Override
    public void recall(Channel channel, Consumer<ChannelMarks> consumer) {
      synchronized (MemoryGateway.this) {
        marks.getOrDefault(channel, List.of()).forEach(consumer);
      }
    }

    @Override
    public void add(Channel channel, Event row) {
      Event copy = row.copy();
      waiting.add(() -> rows.add(copy));
    }

    @Override
    public void remember(Channel channel, ChannelMarks more) {
      waiting.add(() -> marks.computeIfAbsent(channel, unused -> new ArrayList<>()).add(more));
    }

    @Override
    public boolean isDue() {
      return ++messages % messagesPerCommit == 0;
    }

    @Override
    public void commit() {
      beforeCommit.run();
      synchronized (MemoryGateway.this) {
        waiting.forEach(Runnable::run);
      }

      waiting.clear();
      afterCommit.run();
    }
  }
}
