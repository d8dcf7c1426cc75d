package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import io.tapelake.events.EventTable;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Pairs off one trading day's fills, a share of the symbols at a time. */
final class FillDay {
  private static final int FILLS_IN_MEMORY = 100_000;
  private static final int MAX_NAMED = 100;

  // How long a live drop copy may lag its session, or the session its drop copy.
  private static final Duration LAG = Duration.ofMinutes(1);

  private final Cut cut;
  private final Scope scope;
  private final LocalDate day;
  private final FillCheck.Survey survey;
  private final int parts;
  private final long settledNs;
  private final List<Difference> differences = new ArrayList<>();
  private final Map<String, Long> lone = new TreeMap<>();
  private final Map<String, Long> unjudged = new TreeMap<>();
  private long recent;

  FillDay(Cut cut, Scope scope, LocalDate day, FillCheck.Survey survey) {
    this.cut = cut;
    this.scope = scope;
    this.day = day;
    this.survey = survey;
    this.parts = (int) (survey.fills / FILLS_IN_MEMORY + 1);
    this.settledNs = ChronoUnit.NANOS.between(Instant.EPOCH, cut.time().minus(LAG));
  }

  List<Difference> check(List<Pair> pairs, List<String> notes) {
    Coverage coverage = new Coverage(pairs, survey.orderSessions);
    for (int part = 0; part < parts; part++) {
      fills(part, row -> {}).forEach(copies -> coverage.add(channels(copies)));
    }

    for (int part = 0; part < parts && coverage.hasAnythingToJudge(); part++) {
      LongSet orders = new LongOpenHashSet();
      for (List<Sighting> copies : fills(part, row -> noteOrder(coverage, row, orders))) {
        judge(copies, coverage, orders);
      }
    }

    lone.forEach(
        (channel, count) -> {
          if (count > MAX_NAMED) {
            differ(
                channel, "the same goes for " + Words.count(count - MAX_NAMED, "more fill") + ".");
          }
        });
    unjudged.forEach(
        (channel, count) ->
            notes.add(
                "%s: it alone has %s, taken to be of sessions that are not loaded. Name its pairs to count them as differences."
                    .formatted(Words.channel(channel, day), Words.count(count, "fill"))));
    if (recent > 0) {
      notes.add("Too new to have a copy yet, on " + day + ": " + Words.count(recent, "fill") + ".");
    }

    return differences;
  }

  private void judge(List<Sighting> copies, Coverage coverage, LongSet orders) {
    Set<String> seenOn = channels(copies);
    Set<String> judged = new HashSet<>();
    for (Sighting sighting : copies) {
      String channel = sighting.channel();
      if (!judged.add(channel)) {
        continue;
      }

      Set<String> lacking =
          coverage.lacking(channel, seenOn, other -> knowsOrder(other, sighting.fill(), orders));
      if (!scope.has(channel) && lacking.stream().noneMatch(scope::has)) {
        continue;
      }

      if (lacking.isEmpty()) {
        if (seenOn.size() == 1 && !coverage.partners(channel).isEmpty()) {
          unjudged.merge(channel, 1L, Long::sum);
        }
      } else if (!sighting.isSettled()) {
        recent++;
      } else if (lone.merge(channel, 1L, Long::sum) <= MAX_NAMED) {
        differ(channel, sighting.describe() + " is not on " + String.join(" or ", lacking) + ".");
      }
    }
  }

  /** The copies of each of the day's fills in one part of the symbols. */
  private List<List<Sighting>> fills(int part, Consumer<Chunk> everyRow) {
    // A copy with no venue may have been dated by another calendar.
    int margin = survey.lacksVenues ? 1 : 0;
    Scope near = new Scope(day.minusDays(margin), day.plusDays(margin), Set.of());
    List<Sighting> fills = new ArrayList<>();
    cut.table(EventTable.ORDERS)
        .scan(
            near.dayFilter(),
            Sighting.COLUMNS,
            row -> {
              if (isIn(part, row) && near.has(Scope.day(row, 0))) {
                everyRow.accept(row);
                if (row.value(Column.EVENT_TYPE) == Sighting.FILL) {
                  fills.add(Sighting.of(row, isSettled(row)));
                }
              }
            });
    EventFields fields = new EventFields();
    cut.fillsInKafka().stream().filter(s -> isIn(part, fields.of(s.fill()))).forEach(fills::add);
    fills.sort(Comparator.comparing(Sighting::channel).thenComparingLong(Sighting::sequence));
    return Copies.group(fills, Sighting::fill).stream()
        .filter(copies -> copies.get(0).isOn(day.toEpochDay()))
        .toList();
  }

  private boolean isIn(int part, Fields row) {
    return Math.floorMod(row.value(Column.SYMBOL), parts) == part;
  }

  private boolean isSettled(Chunk row) {
    return row.publishNs() < settledNs
        || Objects.requireNonNullElse(row.text(Column.KAFKA_TOPIC), "").endsWith(".bulk");
  }

  private void differ(String channel, String words) {
    differences.add(Account.difference(new Account.Key(channel, day), Difference.Kind.FILL, words));
  }

  private static void noteOrder(Coverage coverage, Chunk row, LongSet orders) {
    if (row.has(Column.VENUE_ORDER_ID) && !coverage.partners(row.channel()).isEmpty()) {
      orders.add(
          HASH.hashLongLongLongToLong(
              row.value(Column.CHANNEL),
              row.value(Column.SYMBOL),
              row.value(Column.VENUE_ORDER_ID)));
    }
  }

  private static boolean knowsOrder(String channel, Event fill, LongSet orders) {
    String symbol = fill.string(Column.SYMBOL);
    String order = EventPair.id(fill, Column.VENUE_ORDER_ID);
    return symbol != null
        && order != null
        && orders.contains(
            HASH.hashLongLongLongToLong(
                Fields.hash(channel), Fields.hash(symbol), Fields.hash(order)));
  }

  private static Set<String> channels(List<Sighting> copies) {
    return copies.stream().map(Sighting::channel).collect(Collectors.toSet());
  }
}
