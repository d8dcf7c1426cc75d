package io.tapelake.jobs.surveil;

import io.tapelake.detection.EventOrder;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.jobs.surveil.Messages.Pack;
import io.tapelake.jobs.surveil.Packer.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Puts the events of some packs in {@link EventOrder}. They stay packed until their turn. */
final class RowSorter {
  private record Tied(Event event, String channel) {}

  private final List<Row> rows = new ArrayList<>();
  private final List<Tied> tied = new ArrayList<>();

  // An event costs more to make than to fill.
  private final Map<EventTable, Deque<Event>> spare = new EnumMap<>(EventTable.class);

  void add(Pack pack) {
    rows.addAll(Packer.rows(pack));
  }

  /**
   * Gives each event with its channel, and forgets them. An event is valid only during the call.
   */
  void drain(BiConsumer<Event, String> events) {
    rows.sort(Comparator.comparingLong(Row::tsNs));
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      Event blank = spare(row.table()).poll();
      tied.add(new Tied(row.fill(blank == null ? new Event(row.table()) : blank), row.channel()));
      if (i + 1 == rows.size() || rows.get(i + 1).tsNs() != row.tsNs()) {
        drainTied(events);
      }
    }

    rows.clear();
  }

  private void drainTied(BiConsumer<Event, String> events) {
    tied.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
    for (Tied each : tied) {
      events.accept(each.event(), each.channel());
      spare(each.event().table()).push(each.event());
    }

    tied.clear();
  }

  private Deque<Event> spare(EventTable table) {
    return spare.computeIfAbsent(table, unused -> new ArrayDeque<>());
  }
}
