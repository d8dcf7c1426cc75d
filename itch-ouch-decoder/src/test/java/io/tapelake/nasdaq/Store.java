package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.EventValues;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Counts;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.events.v1.ChannelMarks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A lake in memory, behind the real {@link Intake}. Only what was committed is in it. */
final class Store implements Gateway {
  final List<String> said = new CopyOnWriteArrayList<>();
  final BlockingQueue<String> ready = new LinkedBlockingQueue<>();
  final AtomicInteger openSinks = new AtomicInteger();

  /** Commits fail from this count of rows on, as if the process had died. */
  volatile int failAt = Integer.MAX_VALUE;

  private final List<Row> rows = new ArrayList<>();
  private final Map<Channel, List<ChannelMarks>> marks = new HashMap<>();

  private record Row(Channel channel, Event event) {}

  Counts load(byte[] capture) {
    return load(capture, DecodeOptions.of("a.pcap"));
  }

  Counts load(byte[] capture, DecodeOptions options) {
    Intake intake = new Intake(new Transaction(), "capture", said::add);
    try {
      new Capture(this::replay).decode(new ByteArrayInputStream(capture), options, intake);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return intake.finish();
  }

  /** A table's rows without their arrival times. */
  synchronized List<Map<String, Object>> rows(EventTable table) {
    List<Map<String, Object>> found = new ArrayList<>();
    for (Row row : rows) {
      if (row.event().table() == table) {
        Map<String, Object> values = EventValues.of(row.event());
        values.remove("ingress_ns");
        values.put("channel", row.channel().name());
        found.add(values);
      }
    }

    return found;
  }

  List<String> rows(EventTable table, String... columns) {
    Recording recording = new Recording();
    recording.events.addAll(rows(table));
    return recording.rows(columns);
  }

  synchronized long count(EventTable table) {
    return rows.stream().filter(row -> row.event().table() == table).count();
  }

  List<String> gaps() {
    return rows(EventTable.RECEIPTS).stream()
        .filter(receipt -> !receipt.get("missing").equals(0L))
        .map(receipt -> receipt.get("first_sequence") + "-" + receipt.get("last_sequence"))
        .toList();
  }

  @Override
  public LiveSink open() {
    openSinks.incrementAndGet();
    return new Sink(new Intake(new Transaction(), "live", said::add));
  }

  /** Gives only the columns that were asked for, and shuffles the rows. */
  @Override
  public synchronized void replay(Selection selection, Consumer<Event> consumer) {
    List<Row> shuffled = new ArrayList<>(rows);
    Collections.shuffle(shuffled, new Random(1));
    for (Row row : shuffled) {
      if (row.event().table() == selection.table()
          && selection.among().get(Column.CHANNEL).contains(row.channel().name())
          && selection.day().equals(row.channel().day())) {
        Event copy = row.event().copy();
        selection.table().columns().stream()
            .filter(column -> !selection.columns().contains(column))
            .forEach(copy::unset);
        consumer.accept(copy);
      }
    }
  }

  @Override
  public void ready(String what) {
    ready.add(what);
  }

  @Override
  public void say(String sentence) {
    said.add(sentence);
  }

  private final class Transaction implements Destination {
    private final List<Row> added = new ArrayList<>();
    private final List<Map.Entry<Channel, ChannelMarks>> remembered = new ArrayList<>();

    @Override
    public void recall(Channel channel, Consumer<ChannelMarks> consumer) {
      synchronized (Store.this) {
        marks.getOrDefault(channel, List.of()).forEach(consumer);
      }
    }

    @Override
    public void add(Channel channel, Event row) {
      added.add(new Row(channel, row.copy()));
    }

    @Override
    public void remember(Channel channel, ChannelMarks more) {
      remembered.add(Map.entry(channel, more));
    }

    @Override
    public boolean isDue() {
      return added.size() >= 37;
    }

    @Override
    public void commit() {
      synchronized (Store.this) {
        if (rows.size() >= failAt) {
          throw new IllegalStateException("Kafka is gone");
        }

        rows.addAll(added);
        remembered.forEach(
            more ->
                marks.computeIfAbsent(more.getKey(), c -> new ArrayList<>()).add(more.getValue()));
      }

      added.clear();
      remembered.clear();
    }
  }

  private final class Sink implements LiveSink {
    private final Intake intake;

    Sink(Intake intake) {
      this.intake = intake;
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
    public void close() {
      openSinks.decrementAndGet();
    }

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
  }
}
