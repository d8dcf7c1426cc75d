package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns acts into the parts of a {@link Narrative}. */
final class Narration {
  private static final int MOST_WITH_MESSAGES = 200;
  private static final long INSTANT_NS = 1_000_000;

  private final List<Act> acts;
  private final List<Narrative.Event> events = new ArrayList<>();
  private final IdentityHashMap<Act, Integer> indexes = new IdentityHashMap<>();

  Narration(List<Act> acts, Predicate<Act> isOwn, Predicate<Act> isInvolved) {
    this.acts = acts;
    Set<List<String>> busted = new HashSet<>();
    for (Act act : acts) {
      if (act.type().equals("BUST")) {
        busted.addAll(names(act, "ref_exec_id"));
      }
    }

    int withMessages = 0;
    for (Act act : acts) {
      boolean involved = isInvolved.test(act);
      boolean isListed = act.isCited() || (involved && withMessages++ < MOST_WITH_MESSAGES);
      JsonNode row = act.row();
      Side side = act.side();
      indexes.put(act, events.size());
      events.add(
          new Narrative.Event(
              act.ns(),
              Json.text(row, "trading_date"),
              act.type(),
              Json.text(row, "order_id"),
              act.party(),
              side == null ? null : side.name(),
              act.price(),
              act.quantity(),
              text(row, "venue"),
              text(row, "venue_order_id"),
              text(row, "match_id"),
              text(row, "account"),
              text(row, "trader"),
              text(row, "text"),
              number(row, "publish_ns"),
              isOwn.test(act),
              involved,
              act.isCited(),
              act.type().equals("FILL")
                  && names(act, "exec_id").stream().anyMatch(busted::contains),
              isListed ? act.copies().stream().map(Narration::message).toList() : null));
    }
  }

  static Narrative.Message message(JsonNode row) {
    return new Narrative.Message(
        number(row, "ts_ns"),
        Json.text(row, "event_type"),
        Json.text(row, "channel"),
        number(row, "sequence"),
        row.has("raw") ? Contents.message(row) : null);
  }

  List<Narrative.Event> events() {
    return events;
  }

  List<Narrative.Span> spans() {
    return Activity.spans(acts).stream()
        .map(
            span ->
                new Narrative.Span(
                    index(span.act()),
                    span.toNs() == Long.MAX_VALUE ? null : span.toNs(),
                    span.price(),
                    span.shown()))
        .toList();
  }

  /** An order that only took liquidity is told by its fills alone, which makes far fewer runs. */
  List<Narrative.Sentence> story() {
    Map<String, List<Act>> lives = new HashMap<>();
    List<Act> told = new ArrayList<>();
    for (Act act : acts) {
      if (events.get(index(act)).involved() && (act.isCited() || !act.isRequest())) {
        told.add(act);
        lives.computeIfAbsent(act.order(), any -> new ArrayList<>()).add(act);
      }
    }

    lives.values().removeIf(life -> !tradedAtOnce(life));
    told.removeIf(act -> !act.isTrade() && lives.containsKey(act.order()));
    List<Story.Sentence> story = Story.of(told);

    // A sale at one venue, drawn on a bid at another, would look like a trade with that bid.
    boolean namesVenues = venues(told).size() > 1;
    return story.stream()
        .map(
            each ->
                new Narrative.Sentence(
                    each.fromNs(),
                    each.toNs(),
                    each.text(),
                    label(each.acts()) + (namesVenues ? where(each.acts()) : ""),
                    index(each.acts().get(0))))
        .toList();
  }

  private int index(Act act) {
    return Objects.requireNonNull(indexes.get(act));
  }

  private static boolean tradedAtOnce(List<Act> life) {
    return isInstant(life) && life.stream().anyMatch(Act::isTrade);
  }

  private static boolean isInstant(List<Act> run) {
    return run.get(run.size() - 1).ns() - run.get(0).ns() <= INSTANT_NS;
  }

  private static String label(List<Act> run) {
    Act first = run.get(0);
    Side side = first.side();
    String verb = side == null ? "trade" : Words.of(side.name());
    String size = Story.size(run);
    String orders = run.size() == 1 ? "order" : Words.count(run.size(), "order");
    String deed =
        switch (first.type()) {
          case "NEW" -> "%s to %s %s".formatted(orders, verb, size);
          case "FILL" ->
              Story.traded(side)
                  + " "
                  + size
                  + (isInstant(run) ? "" : " in " + Words.count(run.size(), "fill"));
          case "CANCEL" -> "cancelled %s to %s %s".formatted(orders, verb, size);
          case "REPLACE" -> Words.count(run.size(), "change") + " to " + verb + " orders";
          default -> Words.of(first.type());
        };
    TreeSet<BigDecimal> prices = new TreeSet<>();
    run.stream().map(Act::price).filter(Objects::nonNull).forEach(prices::add);
    if (prices.isEmpty() || !(first.isTrade() || first.type().equals("NEW"))) {
      return deed.strip();
    }

    String range = prices.size() == 1 ? "" : " to " + Words.price(prices.last());
    return deed.strip() + " at " + Words.price(prices.first()) + range;
  }

  private static String where(List<Act> run) {
    List<String> venues = venues(run);
    return venues.size() == 1 && !run.get(0).type().equals("CANCEL") ? " on " + venues.get(0) : "";
  }

  private static List<String> venues(List<Act> acts) {
    return acts.stream()
        .map(act -> text(act.row(), "venue"))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** The ids by which a bust and its fill know each other, each within their order. */
  private static List<List<String>> names(Act act, String execIdColumn) {
    List<List<String>> names = new ArrayList<>();
    for (JsonNode copy : act.copies()) {
      if (copy.has(execIdColumn)) {
        names.add(List.of(act.order(), "exec", Json.text(copy, execIdColumn)));
      }

      if (copy.has("match_id")) {
        names.add(List.of(act.order(), "match", Json.text(copy, "match_id")));
      }
    }

    return names;
  }

  private static @Nullable String text(JsonNode row, String column) {
    return row.hasNonNull(column) ? Json.text(row, column) : null;
  }

  private static @Nullable Long number(JsonNode row, String column) {
    return row.hasNonNull(column) ? Json.number(row, column) : null;
  }
}
