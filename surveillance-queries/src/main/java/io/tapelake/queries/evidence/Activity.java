package io.tapelake.queries.evidence;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What the owner and others did around an alert, for its report. Nothing here is verified. */
final class Activity {
  private static final long LEAST_PAD_NS = 100_000_000;
  private static final long CLEAR_NS = 1_000_000;
  private static final Set<String> ENDS = Set.of("CANCEL", "EXPIRE", "REJECT", "DONE_FOR_DAY");

  /** A time for which an order stood at one price and size, from the act that left it so. */
  record Span(Act act, long toNs, BigDecimal price, BigDecimal shown) {}

  final Contents contents;
  final Alert alert;
  final List<Act> acts;
  final List<Span> spans;

  /** The times that the chart covers. */
  final long fromNs;

  final long toNs;

  private final Set<String> citedOrders = new HashSet<>();
  private final long startNs;
  private final long endNs;

  Activity(Contents contents) {
    this.contents = contents;
    this.alert = Acts.alert(contents.alert());
    this.acts = Acts.of(contents.orders(), contents.exhibit().owners(), alert.events());
    this.spans = spans(acts);
    Set<String> names = new HashSet<>();
    acts.stream().filter(Act::isCited).forEach(act -> names.addAll(act.names()));
    acts.stream()
        .filter(act -> act.isCited() || names.contains(act.parent()))
        .forEach(act -> citedOrders.add(act.order()));

    Exhibit exhibit = contents.exhibit();
    this.startNs = Math.min(Math.max(alert.startNs(), exhibit.fromNs()), exhibit.toNs());
    this.endNs = Math.max(Math.min(alert.endNs(), exhibit.toNs()), startNs);
    long pad = Math.max(LEAST_PAD_NS, (endNs - startNs) / 4);
    this.fromNs = Math.max(exhibit.fromNs(), startNs - pad);
    this.toNs = Math.min(exhibit.toNs(), endNs + pad);
  }

  boolean isOwners(Act act) {
    return act.party().equals(alert.owner());
  }

  /** Whether it is part of the episode, as opposed to the owner's other business. */
  boolean isInvolved(Act act) {
    // The alert lists only its first and last events, so those between may be of any order.
    return citedOrders.contains(act.order())
        || (alert.eventsOmitted() > 0
            && isOwners(act)
            && act.ns() >= alert.startNs()
            && act.ns() <= alert.endNs());
  }

  /** The size that the owner showed on one side, from each time on. */
  NavigableMap<Long, Double> shown(Side side, Predicate<Span> counts) {
    NavigableMap<Long, BigDecimal> changes = new TreeMap<>();
    for (Span span : spans) {
      if (isOwners(span.act()) && span.act().side() == side && counts.test(span)) {
        changes.merge(span.act().ns(), span.shown(), BigDecimal::add);
        changes.merge(span.toNs(), span.shown().negate(), BigDecimal::add);
      }
    }

    return totals(changes);
  }

  /** What the owner bought less what it sold since the chart's start, from each time on. */
  NavigableMap<Long, Double> position() {
    NavigableMap<Long, BigDecimal> changes = new TreeMap<>();
    for (Act act : acts) {
      Side side = act.side();
      BigDecimal quantity = act.quantity();
      if (isOwners(act)
          && act.type().equals("FILL")
          && act.ns() >= fromNs
          && side != null
          && quantity != null) {
        changes.merge(act.ns(), side == Side.BUY ? quantity : quantity.negate(), BigDecimal::add);
      }
    }

    return totals(changes);
  }

  /**
   * The times of the three books. Each is clear of the events on either side of it, because the
   * feed and the order sessions stamp one event differently.
   */
  List<Long> moments() {
    NavigableMap<Long, Double> bids = shown(Side.BUY, span -> isInvolved(span.act()));
    NavigableMap<Long, Double> offers = shown(Side.SELL, span -> isInvolved(span.act()));
    NavigableSet<Long> times = new TreeSet<>(bids.keySet());
    times.addAll(offers.keySet());
    times.addAll(List.of(startNs, endNs));

    // With nothing left resting, it is the book that the owner's first trade met.
    long during =
        acts.stream()
            .filter(act -> act.isTrade() && isOwners(act) && isInvolved(act))
            .map(act -> Math.max(startNs, Math.min(endNs, act.ns() - CLEAR_NS)))
            .findFirst()
            .orElse(startNs + (endNs - startNs) / 2);
    double most = 0;
    for (long time : times.subSet(startNs, endNs)) {
      long lasts = Objects.requireNonNull(times.higher(time)) - time;
      double shown = at(bids, time) + at(offers, time);
      if (shown > most && lasts > CLEAR_NS) {
        most = shown;
        during = time + lasts / 2;
      }
    }

    return List.of(fromNs + (startNs - fromNs) / 2, during, toNs - (toNs - endNs) / 2);
  }

  List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    Set<Alert.EventRef> absent = new HashSet<>(alert.events());
    contents.orders().forEach(row -> absent.remove(Acts.reference(row)));
    if (!absent.isEmpty()) {
      caveats.add(
          "The table orders lacks %s that it cites, as after a withdrawal or before a commit."
              .formatted(Words.count(absent.size(), "event")));
    }

    if (startNs > alert.startNs() || endNs < alert.endNs()) {
      caveats.add("The times that were asked for cover only part of its episode.");
    }

    if (!contents.hasMarket()) {
      caveats.add("The lake has no market data for its symbol and times, so there is no book.");
    }

    return caveats;
  }

  static double at(NavigableMap<Long, Double> series, long ns) {
    Map.Entry<Long, Double> entry = series.floorEntry(ns);
    return entry == null ? 0 : entry.getValue();
  }

  static List<Span> spans(List<Act> acts) {
    List<Span> spans = new ArrayList<>();
    // A parent order stays with the firm, and only its slices reach a venue.
    Set<String> parents = new HashSet<>();
    acts.stream()
        .filter(act -> !act.names().contains(act.parent()))
        .forEach(act -> parents.add(act.parent()));

    Map<String, Span> open = new LinkedHashMap<>();
    for (Act act : acts) {
      boolean isParent = act.names().stream().anyMatch(parents::contains);
      boolean moves = Set.of("NEW", "REPLACE", "FILL").contains(act.type());
      if (isParent || !(moves || ENDS.contains(act.type()))) {
        continue;
      }

      Span last = open.remove(act.order());
      if (last != null) {
        spans.add(new Span(last.act(), act.ns(), last.price(), last.shown()));
      }

      BigDecimal price = Json.decimal(act.row(), "limit_price");
      BigDecimal left = Json.decimal(act.row(), "leaves_quantity");
      left = left == null && moves && !act.isTrade() ? act.quantity() : left;
      price = price == null && last != null ? last.price() : price;
      if (price != null && left != null && left.signum() > 0) {
        BigDecimal displayed = Json.decimal(act.row(), "displayed_quantity");
        open.put(
            act.order(),
            new Span(act, Long.MAX_VALUE, price, displayed == null ? left : left.min(displayed)));
      }
    }

    spans.addAll(open.values());
    return spans;
  }

  private static NavigableMap<Long, Double> totals(NavigableMap<Long, BigDecimal> changes) {
    NavigableMap<Long, Double> totals = new TreeMap<>();
    BigDecimal total = BigDecimal.ZERO;
    for (Map.Entry<Long, BigDecimal> change : changes.entrySet()) {
      total = total.add(change.getValue());
      totals.put(change.getKey(), total.doubleValue());
    }

    return totals;
  }
}
