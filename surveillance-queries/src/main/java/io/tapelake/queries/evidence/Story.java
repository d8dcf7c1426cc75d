package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An episode in sentences, each of which tells a run of like acts. */
final class Story {
  private static final int MOST_SENTENCES = 16;

  /** Acts of one party, type and side. */
  record Sentence(long fromNs, long toNs, String text, List<Act> acts) {}

  private Story() {}

  static List<Sentence> of(Activity activity) {
    return of(
        activity.acts.stream()
            .filter(act -> act.isCited() || (activity.isInvolved(act) && !act.isRequest()))
            .toList());
  }

  static List<Sentence> of(List<Act> acts) {
    List<List<Act>> runs = new ArrayList<>();
    for (Act act : acts) {
      if (runs.isEmpty() || !kind(runs.get(runs.size() - 1).get(0)).equals(kind(act))) {
        runs.add(new ArrayList<>());
      }

      runs.get(runs.size() - 1).add(act);
    }

    // Acts that alternate quickly are told by their totals instead.
    Collection<List<Act>> told =
        runs.size() <= MOST_SENTENCES
            ? runs
            : acts.stream()
                .collect(
                    Collectors.groupingBy(Story::kind, LinkedHashMap::new, Collectors.toList()))
                .values();
    return told.stream()
        .map(run -> new Sentence(run.get(0).ns(), run.get(run.size() - 1).ns(), text(run), run))
        .toList();
  }

  private static List<Object> kind(Act act) {
    return List.of(act.party(), act.type(), String.valueOf(act.side()));
  }

  private static String text(List<Act> run) {
    Act first = run.get(0);
    Side side = first.side();
    String verb = side == null ? "trade" : Words.of(side.name());
    String size = size(run);
    String orders = "%s to %s %s".formatted(Words.count(run.size(), "order"), verb, size).strip();
    String fills = Words.count(run.size(), "fill");
    String deed =
        switch (first.type()) {
          case "NEW" -> " entered " + orders;
          case "REPLACE" ->
              " changed %s to %s %s"
                  .formatted(
                      Words.count(run.stream().map(Act::order).distinct().count(), "order"),
                      verb,
                      Words.count(run.size(), "time"));
          case "CANCEL" -> (isByVenue(run) ? " had the venue cancel " : " cancelled ") + orders;
          case "FILL" -> " %s %s in %s".formatted(traded(side), size, fills);
          case "BUST" -> " had %s busted, in which it %s %s".formatted(fills, traded(side), size);
          case "DONE_FOR_DAY" -> " was done for the day with " + orders;
          default -> ": %s, for %s".formatted(Words.of(first.type()), orders);
        };
    return first.party() + deed + prices(run) + venues(run) + ".";
  }

  /** Their total, or empty if none states one. */
  static String size(List<Act> acts) {
    return Words.number(
        acts.stream()
            .map(Act::quantity)
            .filter(Objects::nonNull)
            .reduce(BigDecimal::add)
            .orElse(null));
  }

  private static boolean isByVenue(List<Act> run) {
    return run.stream().allMatch(act -> Json.text(act.row(), "initiator").equals("VENUE"));
  }

  static String traded(@Nullable Side side) {
    if (side == null) {
      return "traded";
    }

    return side == Side.BUY ? "bought" : "sold";
  }

  private static String prices(List<Act> run) {
    TreeSet<BigDecimal> prices = new TreeSet<>();
    run.stream().map(Act::price).filter(Objects::nonNull).forEach(prices::add);
    if (prices.isEmpty()) {
      return "";
    }

    return prices.size() == 1
        ? " at " + Words.price(prices.first())
        : " at %d prices from %s to %s"
            .formatted(prices.size(), Words.price(prices.first()), Words.price(prices.last()));
  }

  private static String venues(List<Act> run) {
    Set<String> venues = new TreeSet<>();
    run.forEach(act -> venues.add(Json.text(act.row(), "venue")));
    venues.remove("");
    return venues.isEmpty() ? "" : " on " + String.join(" and ", venues);
  }
}
