package io.tapelake.detection;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One occurrence of a pattern, as a detector builds it. The tests that decide whether it holds are
 * the ones that the alert shows, so the two cannot disagree.
 */
final class Finding {
  private static final MathContext DIGITS = new MathContext(6);

  final Rule rule;
  final String owner;
  final Set<String> counterparties = new TreeSet<>();
  private final List<Supplier<Alert.Measurement>> measurements = new ArrayList<>();
  final Map<String, String> reference = new TreeMap<>();
  final Set<Alert.EventRef> events = new LinkedHashSet<>();
  final List<Fill> fills = new ArrayList<>();
  @Nullable String desk;
  long startNs = Times.NEVER;
  long endNs = Long.MIN_VALUE;
  String summary = "";

  /** The occurrence is undone once busts leave less than this of its fills. */
  long neededQuantity;

  /** Events that took part but are no longer held. */
  long omitted;

  private final Parameters parameters;
  private boolean holds = true;
  private double score = 50;

  Finding(Rule rule, String owner, Parameters parameters) {
    this.rule = rule;
    this.owner = owner;
    this.parameters = parameters;
  }

  Finding atLeast(String name, double value, Parameter threshold) {
    return test(name, value, value >= parameters.of(threshold), ">= ", threshold);
  }

  Finding atMost(String name, double value, Parameter threshold) {
    return test(name, value, value <= parameters.of(threshold), "<= ", threshold);
  }

  /** For a threshold that is derived from others. */
  Finding atLeast(String name, double value, double threshold) {
    holds &= value >= threshold;
    return add(name, value, () -> ">= " + round(threshold).stripTrailingZeros().toPlainString());
  }

  Finding note(String name, double value) {
    return add(name, value, null);
  }

  void notePrice(String name, long price) {
    if (price != Rows.NONE) {
      measurements.add(() -> new Alert.Measurement(name, (double) price / Decimals.ONE, null));
    }
  }

  List<Alert.Measurement> measurements() {
    return measurements.stream().map(Supplier::get).toList();
  }

  boolean holds() {
    return holds;
  }

  /** Adds up to this many points, as the value goes from one end of a range to the other. */
  Finding points(double points, double value, double from, double to) {
    double part = (value - from) / (to - from);
    score += Double.isNaN(part) ? 0 : points * Math.max(0, Math.min(1, part));
    return this;
  }

  Finding points(double points) {
    score += points;
    return this;
  }

  int score() {
    return (int) Math.max(1, Math.min(100, Math.round(score)));
  }

  /** Names an order's entry and its latest change. */
  Finding order(Order order) {
    party(order);
    return event(order.entry).event(order.latest);
  }

  /** Names fills, of which this share must survive busts. With 0, any quantity is enough. */
  Finding restsOn(Collection<Fill> basis, double share) {
    for (Fill fill : basis) {
      fills.add(fill);
      party(fill.order);
      event(fill.event);
    }

    neededQuantity = Math.max(1, Math.min(Fill.total(fills), (long) (Fill.total(fills) * share)));
    return this;
  }

  Finding event(Alert.EventRef event) {
    events.add(event);
    startNs = Math.min(startNs, event.tsNs());
    endNs = Math.max(endNs, event.tsNs());
    return this;
  }

  Finding says(String sentence) {
    summary = sentence;
    return this;
  }

  private void party(Order order) {
    order.party.describe(reference);
    if (desk == null && order.party.owner != null && order.party.owner.name.equals(owner)) {
      desk = order.desk;
    }
  }

  private Finding test(String name, double value, boolean passes, String sign, Parameter limit) {
    holds &= passes;
    return add(name, value / limit.scale(), () -> sign + parameters.exact(limit).toPlainString());
  }

  // Described only on demand, since few findings are raised.
  private Finding add(String name, double value, @Nullable Supplier<String> threshold) {
    if (holds && Double.isFinite(value)) {
      measurements.add(
          () ->
              new Alert.Measurement(
                  name, round(value).doubleValue(), threshold == null ? null : threshold.get()));
    }

    return this;
  }

  private static BigDecimal round(double value) {
    return Double.isFinite(value) ? new BigDecimal(value, DIGITS) : BigDecimal.ZERO;
  }
}
