package io.tapelake.fix;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.events.v1.ChannelMarks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The real {@link Intake} over a store that keeps only what is committed, and can be broken. */
final class MemoryGateway implements Gateway {
  final BlockingQueue<String> readiness = new LinkedBlockingQueue<>();
  final List<String> said = new CopyOnWriteArrayList<>();
  final AtomicInteger sinks = new AtomicInteger();
  volatile boolean broken;

  private final ConcurrentLinkedQueue<Event> rows = new ConcurrentLinkedQueue<>();
  private final Map<Channel, List<ChannelMarks>> marks = new ConcurrentHashMap<>();

  List<Event> rows(EventTable table) {
    return rows.stream().filter(row -> row.table() == table).toList();
  }

  List<String> column(EventTable table, Column column) {
    return rows(table).stream().map(row -> row.string(column)).toList();
  }

  /** The total of a column of {@code receipts}. */
  long count(Column column) {
    return rows(EventTable.RECEIPTS).stream()
        .mapToLong(row -> row.has(column) ? row.number(column) : 0)
        .sum();
  }

  @Override
  public LiveSink open() {
    sinks.incrementAndGet();
    return new Sink();
  }

  @Override
  public void replay(Selection selection, Consumer<Event> sink) {
    List<Event> stored = new ArrayList<>(rows(selection.table()));
    Collections.shuffle(stored, new Random(stored.size()));
    for (Event row : stored) {
      Event projected = row.copy();
      selection.table().columns().stream()
          .filter(column -> !selection.columns().contains(column))
          .forEach(projected::unset);
      sink.accept(projected);
    }
  }

  @Override
  public void ready(String what) {
    readiness.add(what);
  }

  @Override
  public void say(String sentence) {
    said.add(sentence);
  }

  private final class Transaction implements Destination {
    private final List<Runnable> writes = new ArrayList<>();

    @Override
    public void recall(Channel channel, Consumer<ChannelMarks> recalled) {
      marks.getOrDefault(channel, List.of()).forEach(recalled);
    }

    @Override
    public void add(Channel channel, Event row) {
      Event copy = row.copy();
      writes.add(() -> rows.add(copy));
    }

    @Override
    public void remember(Channel channel, ChannelMarks added) {
      writes.add(() -> marks.computeIfAbsent(channel, unused -> new ArrayList<>()).add(added));
    }

    @Override
    public boolean isDue() {
      return false;
    }

    @Override
    public void commit() {
      if (broken && !writes.isEmpty()) {
        throw new TapelakeException("Cannot reach Kafka.");
      }

      writes.forEach(Runnable::run);
      writes.clear();
    }
  }

  private final class Sink implements LiveSink {
    private final Intake intake = new Intake(new Transaction(), "feed", said::add);

    @Override
    public void events(Origin origin, List<Event> events) {
      intake.events(origin, events);
    }

    @Override
    public void skipped(Origin origin, Skip kind) {
      intake.skipped(origin, kind);
    }

    @Override
    public void unreadable(Origin origin, String reason, byte[] raw) {
      intake.unreadable(origin, reason, raw);
    }

    @Override
    public void cutShort(Origin origin, String reason, byte[] raw) {
      intake.cutShort(origin, reason, raw);
    }

    @Override
    public void gap(Channel channel, long firstSequence, long lastSequence) {
      intake.gap(channel, firstSequence, lastSequence);
    }

    @Override
    public void commit() {
      intake.commit();
    }

    @Override
    public List<SequenceRange> delivered(Channel channel) {
      return intake.delivered(channel);
    }

    @Override
    public void close() {}
  }
}
