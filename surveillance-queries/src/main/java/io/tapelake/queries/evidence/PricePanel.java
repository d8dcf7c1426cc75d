package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The best bid and offer, with the orders, cancels and fills on top. */
final class PricePanel {
  static final double TOP = 78;
  static final double BOTTOM = 378;

  private static final Set<String> MARKED = Set.of("NEW", "REPLACE", "FILL", "CANCEL");
  private static final int MOST_LABELS = 8;

  private record Place(double x, double y, @Nullable Side side) {}

  private final Activity activity;
  private final Plot plot;
  private final Scale scale;

  // By their markup, since thousands of events can fall on the same few pixels.
  private final Map<String, Html> shapes = new LinkedHashMap<>();

  private PricePanel(Activity activity, Plot plot, Scale scale) {
    this.activity = activity;
    this.plot = plot;
    this.scale = scale;
  }

  /** Returns the prices that it shows. */
  static Scale draw(Activity activity, Plot plot) {
    NavigableMap<Long, Double> bid = MarketSeries.best(activity, Side.BUY);
    NavigableMap<Long, Double> offer = MarketSeries.best(activity, Side.SELL);
    List<Act> acts =
        activity.acts.stream()
            .filter(
                act -> MARKED.contains(act.type()) && plot.shows(act.ns()) && act.price() != null)
            .toList();
    DoubleSummaryStatistics range =
        Stream.concat(
                Stream.concat(bid.values().stream(), offer.values().stream()),
                acts.stream()
                    .filter(act -> act.isTrade() || activity.isInvolved(act))
                    .map(PricePanel::price))
            .filter(Double::isFinite)
            .collect(Collectors.summarizingDouble(Double::doubleValue));
    double low = range.getCount() == 0 ? 0 : range.getMin();
    double high = range.getCount() == 0 ? 1 : range.getMax();
    double pad = Math.max((high - low) / 8, Math.max(Math.abs(high) * 1e-4, 1e-7));
    Scale scale = new Scale(low - pad, high + pad, BOTTOM, TOP);

    plot.frame(scale, 8, "Price", Words::price);
    plot.line("best bid", bid, scale, 1);
    plot.line("best offer", offer, scale, 1);
    PricePanel panel = new PricePanel(activity, plot, scale);
    panel.orders(acts);
    panel.labels(acts);
    return scale;
  }

  /** A mark's outline about a point. */
  static Html mark(String type, @Nullable Side side, double x, double y) {
    boolean sells = side == Side.SELL;
    String outline =
        switch (type) {
          case "NEW" -> sells ? "m-6 -4h12l-6 10z" : "m-6 4h12l-6 -10z";
          case "REPLACE" -> sells ? "m-3 -2h6l-3 5z" : "m-3 2h6l-3 -5z";
          case "FILL" -> sells ? "m0 -9l9 9l-9 9l-9 -9z" : "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0z";
          default -> "m-5 -5l10 10m0 -10l-10 10";
        };
    return new Html()
        .add("<path class='%s %s' d='M%s %s%s'/>", Words.of(type), Plot.style(side), x, y, outline);
  }

  private void orders(List<Act> acts) {
    List<Activity.Span> spans =
        activity.spans.stream()
            .filter(span -> span.toNs() > activity.fromNs && span.act().ns() < activity.toNs)
            .filter(span -> scale.has(span.price().doubleValue()))
            .toList();
    double most = spans.stream().mapToDouble(span -> span.shown().doubleValue()).max().orElse(1);
    for (Activity.Span span : spans) {
      add(
          span.act(),
          new Html()
              .add(
                  "<path class='resting %s' stroke-width='%s' d='M%s %sH%s'/>",
                  Plot.style(span.act().side()),
                  2 + 8 * span.shown().doubleValue() / Math.max(most, 1e-8),
                  x(span.act().ns()),
                  scale.at(span.price().doubleValue()),
                  x(span.toNs())));
    }

    acts.stream()
        .filter(act -> scale.has(price(act)))
        .sorted(Comparator.comparing(activity::isInvolved).thenComparing(Act::isTrade))
        .forEach(act -> add(act, mark(act.type(), act.side(), x(act.ns()), scale.at(price(act)))));
    shapes.values().forEach(shape -> plot.svg.add("%s", shape));
  }

  /** Names the owner's fills, where there is room. Those that share a mark share a label. */
  private void labels(List<Act> acts) {
    Map<Place, List<Act>> fills = new LinkedHashMap<>();
    for (Act act : acts) {
      if (act.isTrade() && activity.isOwners(act) && activity.isInvolved(act)) {
        double y = scale.at(price(act));
        Place place =
            fills.keySet().stream()
                .filter(at -> at.y() == y && at.side() == act.side() && x(act.ns()) - at.x() < 14)
                .findFirst()
                .orElse(new Place(x(act.ns()), y, act.side()));
        fills.computeIfAbsent(place, unused -> new ArrayList<>()).add(act);
        if (fills.size() > MOST_LABELS) {
          return;
        }
      }
    }

    List<double[]> taken = new ArrayList<>();
    fills.forEach(
        (place, same) -> {
          double x = Math.min(Plot.RIGHT - 75, Math.max(Plot.LEFT + 75, place.x()));
          double y = place.y() + (place.side() == Side.SELL ? -14 : 24);
          if (taken.stream()
              .noneMatch(at -> Math.abs(at[0] - x) < 160 && Math.abs(at[1] - y) < 15)) {
            taken.add(new double[] {x, y});
            String price = Words.price(same.get(0).price());
            plot.text(
                "middle label",
                x,
                y,
                Story.traded(place.side()) + " " + Story.size(same) + " at " + price);
          }
        });
  }

  private void add(Act act, Html shape) {
    String emphasis = activity.isInvolved(act) ? "involved" : "aside";
    Html group =
        new Html()
            .add(
                "<g class='%s %s'>%s</g>\n",
                emphasis, activity.isOwners(act) ? "own" : "other", shape);
    shapes.putIfAbsent(group.toString(), group);
  }

  private double x(long ns) {
    return Math.rint(plot.x(ns));
  }

  private static double price(Act act) {
    return Objects.requireNonNull(act.price()).doubleValue();
  }
}
