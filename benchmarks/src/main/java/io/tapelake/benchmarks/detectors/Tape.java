package io.tapelake.benchmarks.detectors;

import io.tapelake.benchmarks.FaultlessSink;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.EventOrder;
import io.tapelake.detection.Reference;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Decoded rows, held in a sixth of an event's room, to be played in the engine's order. */
final class Tape implements FaultlessSink {
  private final List<Row> rows = new ArrayList<>();
  private final Column[] columns = new Column[Column.values().length];
  private final Event[] left = scratch();
  private final Event[] right = scratch();
  private boolean sorted;

  /** The last version of each alert, and the CPU time that it took to raise them. */
  record Outcome(List<Alert> alerts, long events, long nanos) {
    List<Alert> open() {
      return alerts.stream().filter(alert -> alert.status() == Alert.Status.OPEN).toList();
    }
  }

  private static final class Row {
    final String channel;
    final int table;
    final long tsNs;
    final Column[] columns;
    final long[] numbers;
    final String[] texts;
    final List<String> extra;
    final List<String> flags;

    Row(Event event, String channel, Column[] columns) {
      this.channel = channel;
      this.table = event.table() == EventTable.ORDERS ? 0 : 1;
      this.tsNs = event.number(Column.TS_NS);
      this.columns = columns;
      this.numbers = new long[columns.length];
      this.texts = new String[columns.length];
      this.extra = List.copyOf(event.strings(Column.EXTRA));
      this.flags = List.copyOf(event.strings(Column.FLAGS));
      for (int i = 0; i < columns.length; i++) {
        if (columns[i].type() == ColumnType.STRING) {
          texts[i] = Objects.requireNonNull(event.string(columns[i]));
        } else {
          numbers[i] = event.number(columns[i]);
        }
      }
    }

    Event into(Event[] scratch) {
      Event event = scratch[table].clear();
      for (int i = 0; i < columns.length; i++) {
        if (texts[i] == null) {
          event.set(columns[i], numbers[i]);
        } else {
          event.set(columns[i], texts[i]);
        }
      }

      for (int i = 0; i < extra.size(); i += 2) {
        event.extra(extra.get(i), extra.get(i + 1));
      }

      flags.forEach(event::flag);
      return event;
    }
  }

  void add(Event event, String channel) {
    int count = 0;
    for (Column column = event.first(); column != null; column = event.after(column)) {
      if (column.type() == ColumnType.STRING || column.type().isNumber()) {
        columns[count++] = column;
      }
    }

    rows.add(new Row(event, channel, Arrays.copyOf(columns, count)));
    sorted = false;
  }

  void forEach(Predicate<String> channels, BiConsumer<Event, String> action) {
    if (!sorted) {
      rows.sort(
          (a, b) ->
              a.tsNs == b.tsNs
                  ? EventOrder.compare(a.into(left), a.channel, b.into(right), b.channel)
                  : Long.compare(a.tsNs, b.tsNs));
      sorted = true;
    }

    for (Row row : rows) {
      if (channels.test(row.channel)) {
        action.accept(row.into(left), row.channel);
      }
    }
  }

  Outcome play(Predicate<String> channels, Thresholds thresholds, Reference reference) {
    Map<String, Alert> alerts = new LinkedHashMap<>();
    Engine engine =
        new Engine(
            thresholds,
            reference,
            Alert.Source.REPLAY,
            alert -> alerts.put(alert.alertId(), alert));
    // Sorts, so that sorting is not timed.
    forEach(channel -> false, engine::accept);
    long[] events = {0};
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long startNs = threads.getCurrentThreadCpuTime();
    forEach(
        channels,
        (event, channel) -> {
          engine.accept(event, channel);
          events[0]++;
        });
    engine.advance(Long.MAX_VALUE);
    return new Outcome(
        List.copyOf(alerts.values()), events[0], threads.getCurrentThreadCpuTime() - startNs);
  }

  @Override
  public void events(Origin origin, List<Event> events) {
    for (Event event : events) {
      if (!event.has(Column.SEQUENCE) && origin.sequence() != Origin.UNKNOWN) {
        event.set(Column.SEQUENCE, origin.sequence());
      }

      add(event, origin.channel().name());
    }
  }

  @Override
  public void skipped(Origin origin, Skip kind) {}

  private static Event[] scratch() {
    return new Event[] {new Event(EventTable.ORDERS), new Event(EventTable.MARKET_DATA)};
  }
}
