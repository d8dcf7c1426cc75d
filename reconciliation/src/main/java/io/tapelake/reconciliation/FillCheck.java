package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Finds the fills that only one of a session and its drop copy reported. */
final class FillCheck {
  private static final long NEW_REQUEST = Fields.hash("NEW_REQUEST");

  /** What a first, narrow read shows of a trading day. */
  static final class Survey {
    final Set<String> channels = new HashSet<>();
    final Set<String> orderSessions = new HashSet<>();
    long fills;
    boolean lacksVenues;
  }

  private FillCheck() {}

  /** The differences have the fill's channel and trading date. */
  static List<Difference> run(Cut cut, Scope scope, List<Pair> pairs, List<String> notes) {
    StoredTable orders = cut.table(EventTable.ORDERS);
    Map<LocalDate, Survey> days = survey(orders, scope);
    days.values().removeIf(day -> day.fills == 0 || (day.channels.size() < 2 && pairs.isEmpty()));
    if (days.isEmpty()) {
      return List.of();
    }

    if (!orders.unreadableFiles().isEmpty() || cut.hasTooManyFills()) {
      notes.add("Drop copies were not compared, since table orders is not whole.");
      return List.of();
    }

    List<Difference> differences = new ArrayList<>();
    days.forEach(
        (day, survey) ->
            differences.addAll(new FillDay(cut, scope, day, survey).check(pairs, notes)));
    return differences;
  }

  private static Map<LocalDate, Survey> survey(StoredTable orders, Scope scope) {
    Map<LocalDate, Survey> days = new TreeMap<>();
    orders.scan(
        scope.dayFilter(),
        List.of(
            Column.TRADING_DATE, Column.EVENT_TYPE, Column.CHANNEL, Column.VENUE, Column.PROTOCOL),
        row -> {
          long type = row.value(Column.EVENT_TYPE);
          if ((type != Sighting.FILL && type != NEW_REQUEST) || !row.has(Column.TRADING_DATE)) {
            return;
          }

          LocalDate day = Scope.day(row, 0);
          if (scope.has(day)) {
            add(days.computeIfAbsent(day, unused -> new Survey()), row, type);
          }
        });
    return days;
  }

  private static void add(Survey day, Chunk row, long type) {
    String channel = row.channel();
    if (type == NEW_REQUEST) {
      // A FIX session's fills come back the other way. OUCH and HTTP have one channel for both.
      int arrow = channel.indexOf('>');
      day.orderSessions.add(
          arrow < 0 ? channel : channel.substring(arrow + 1) + ">" + channel.substring(0, arrow));
      return;
    }

    day.fills++;
    day.channels.add(channel);
    day.lacksVenues |= !row.has(Column.VENUE);
    if (Objects.requireNonNullElse(row.text(Column.PROTOCOL), "").startsWith("OUCH")) {
      day.orderSessions.add(channel);
    }
  }
}
