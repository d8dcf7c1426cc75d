package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Price, depth and the owner's position over an episode, as SVG. Buying is blue and selling orange,
 * and each also has a shape, dash or direction of its own, so that colour is never needed.
 */
final class Chart {
  private static final double LEFT = 78;
  private static final double RIGHT = 970;
  private static final double PRICE_TOP = 78;
  private static final double PRICE_BOTTOM = 378;
  private static final double DEPTH_TOP = 416;
  private static final double DEPTH_BOTTOM = 596;
  private static final double POSITION_TOP = 634;
  private static final double POSITION_BOTTOM = 714;
  private static final int MOST_LABELS = 8;

  private final Activity activity;
  private final Scale times;
  private final Html svg = new Html();
  private final boolean hasMarket;

  private Chart(Activity activity) {
    this.activity = activity;
    this.times = new Scale(seconds(activity.fromNs), seconds(activity.toNs) + 1e-9, LEFT, RIGHT);
    this.hasMarket = !activity.contents.resting().isEmpty() || !activity.contents.market().isEmpty();
  }

  static Html of(Activity activity, List<Story.Sentence> story) {
    Chart chart = new Chart(activity);
    chart.timeAxis();
    chart.depth(chart.prices());
    chart.position();
    chart.numbers(story);
    return new Html()
        .add(
            "<svg viewBox='0 0 1000 760' role='img' aria-label='%s'>\n%s</svg>\n",
            "Price, depth and position over time. " + activity.alert.summary(), chart.svg);
  }

  /** A mark's outline about a point. */
  static Html mark(String type, @Nullable Side side, double x, double y) {
    String outline =
        switch (type) {
          case "NEW", "REPLACE" -> side == Side.SELL ? "m-6 -4h12l-6 10z" : "m-6 4h12l-6 -10z";
          case "FILL" -> side == Side.SELL ? "m0 -9l9 9l-9 9l-9 -9z" : "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0 -14 0z";
          default -> "m-5 -5l10 10m0 -10l-10 10";
        };
    String kind = type.equals("REPLACE") ? "new" : Words.of(type);
    return new Html().add("<path class='%s %s' d='M%s %s%s'/>", kind, style(side), x, y, outline);
  }

  private void timeAxis() {
    for (BigDecimal tick : times.ticks(10)) {
      double x = times.at(tick.doubleValue());
      svg.add("<path class='grid' d='M%s %sV%sM%s %sV%s", x, PRICE_TOP, PRICE_BOTTOM, x, DEPTH_TOP, DEPTH_BOTTOM)
          .add("M%s %sV%s'/>", x, POSITION_TOP, POSITION_BOTTOM);
      text("middle", x, POSITION_BOTTOM + 17, Words.number(tick));
    }

    text("middle", (LEFT + RIGHT) / 2, POSITION_BOTTOM + 37,
        "Seconds from the first event, at " + Words.clock(activity.alert.startNs()) + " UTC");

    double free = 0;
    List<Long> moments = activity.moments();
    for (int i = 0; hasMarket && i < moments.size(); i++) {
      double x = x(moments.get(i));
      free = Math.max(x, free + 76);
      svg.add("<path class='moment' d='M%s %sV%s'/>", x, PRICE_TOP, PRICE_BOTTOM + 4);
      text("middle", Math.min(free, RIGHT - 10 - 76 * (2 - i)), PRICE_BOTTOM + 15, "book " + Contents.MOMENTS.get(i));
    }
  }

  private Scale prices() {
    NavigableMap<Long, Double> bid = MarketSeries.best(activity, Side.BUY);
    NavigableMap<Long, Double> offer = MarketSeries.best(activity, Side.SELL);
    List<Act> acts =
        activity.acts.stream()
            .filter(act -> Set.of("NEW", "REPLACE", "FILL", "CANCEL").contains(act.type()))
            .filter(act -> times.has(seconds(act.ns())) && act.price() != null)
            .toList();
    DoubleSummaryStatistics range =
        Stream.of(
                bid.values().stream(),
                offer.values().stream(),
                acts.stream().filter(act -> act.isTrade() || activity.isInvolved(act)).map(Chart::price))
            .flatMap(Function.identity())
            .filter(Double::isFinite)
            .collect(Collectors.summarizingDouble(Double::doubleValue));
    double low = range.getCount() == 0 ? 0 : range.getMin();
    double high = range.getCount() == 0 ? 1 : range.getMax();
    double pad = Math.max((high - low) / 8, Math.max(Math.abs(high) * 1e-4, 1e-7));
    Scale scale = new Scale(low - pad, high + pad, PRICE_BOTTOM, PRICE_TOP);

    frame(scale, 8, "Price", Words::price);
    svg.add("<path class='best bid' d='%s'/>\n", steps(bid, scale, 1));
    svg.add("<path class='best offer' d='%s'/>\n", steps(offer, scale, 1));
    orders(scale, acts);
    return scale;
  }

  // A set, since thousands of events can fall on the same few pixels.
  private void orders(Scale scale, List<Act> acts) {
    Map<String, Html> shapes = new LinkedHashMap<>();
    BiConsumer<Act, Html> draw =
        (act, shape) -> {
          Html group = new Html().add("<g class='%s'>%s</g>\n", emphasis(act), shape);
          shapes.putIfAbsent(group.toString(), group);
        };
    List<Activity.Span> spans =
        activity.spans.stream()
            .filter(span -> span.toNs() > activity.fromNs && span.act().ns() < activity.toNs)
            .filter(span -> scale.has(span.price().doubleValue()))
            .toList();
    double most = spans.stream().mapToDouble(span -> span.shown().doubleValue()).max().orElse(1);
    for (Activity.Span span : spans) {
      draw.accept(
          span.act(),
          new Html()
              .add(
                  "<path class='resting %s' stroke-width='%s' d='M%s %sH%s'/>",
                  style(span.act().side()),
                  2 + 8 * span.shown().doubleValue() / Math.max(most, 1e-8),
                  Math.rint(x(span.act().ns())),
                  scale.at(span.price().doubleValue()),
                  Math.rint(x(span.toNs()))));
    }

    acts.stream()
        .filter(act -> scale.has(price(act)))
        .sorted(Comparator.comparing(activity::isInvolved).thenComparing(Act::isTrade))
        .forEach(act -> draw.accept(act, mark(act.type(), act.side(), Math.rint(x(act.ns())), scale.at(price(act)))));
    shapes.values().forEach(shape -> svg.add("%s", shape));
    labels(scale, acts.stream().filter(act -> act.isTrade() && activity.isInvolved(act)).toList());
  }

  /** Names the fills, as far as there is room. */
  private void labels(Scale scale, List<Act> fills) {
    List<double[]> taken = new ArrayList<>();
    for (Act fill : fills.size() > MOST_LABELS ? List.<Act>of() : fills) {
      double x = Math.min(RIGHT - 70, Math.max(LEFT + 70, x(fill.ns())));
      double y = scale.at(price(fill)) + (fill.side() == Side.SELL ? -14 : 24);
      if (taken.stream().noneMatch(at -> Math.abs(at[0] - x) < 150 && Math.abs(at[1] - y) < 15)) {
        taken.add(new double[] {x, y});
        svg.add(
            "<text class='label' text-anchor='middle' x='%s' y='%s'>%s %s at %s</text>\n",
            x, y, Story.traded(fill.side()), Words.number(fill.quantity()), Words.price(fill.price()));
      }
    }
  }

  private void depth(Scale prices) {
    Map<Side, NavigableMap<Long, Double>> all = new EnumMap<>(Side.class);
    Map<Side, NavigableMap<Long, Double>> own = new EnumMap<>(Side.class);
    double most = 1;
    for (Side side : Side.values()) {
      NavigableMap<Long, Double> depth = MarketSeries.depth(activity, side, prices);
      NavigableMap<Long, Double> shown = activity.shown(side, span -> prices.has(span.price().doubleValue()));
      all.put(side, depth);
      own.put(side, shown);
      most = Math.max(most, Math.max(largest(depth), largest(shown)));
    }

    Scale scale = new Scale(-1.1 * most, 1.1 * most, DEPTH_BOTTOM, DEPTH_TOP);
    frame(scale, 6, "Size displayed at those prices: offers above the line, bids below", tick -> Words.number(tick.abs()));
    all.forEach((side, series) -> area("depth", series, scale, -side.sign()));
    own.forEach((side, series) -> area("owned " + style(side), series, scale, -side.sign()));
    svg.add("<path class='zero' d='M%s %sH%s'/>\n", LEFT, scale.at(0), RIGHT);
  }

  private void position() {
    NavigableMap<Long, Double> position = activity.position();
    double most = Math.max(1, largest(position));
    Scale scale = new Scale(-1.2 * most, 1.2 * most, POSITION_BOTTOM, POSITION_TOP);
    frame(scale, 5, "Bought less sold by " + activity.alert.owner() + ", before any bust", Words::number);
    area("position", position, scale, 1);
  }

  /** Ties each sentence of the story to its time. */
  private void numbers(List<Story.Sentence> story) {
    double free = LEFT;
    for (int i = 0; i < story.size(); i++) {
      long ns = story.get(i).fromNs();
      if (times.has(seconds(ns))) {
        double x = Math.max(free, Math.min(x(ns), RIGHT - 23 * (story.size() - 1 - i)));
        free = x + 23;
        svg.add("<path class='leader' d='M%s 30L%s 56V%s'/>", x, x(ns), PRICE_TOP)
            .add("<circle class='badge' cx='%s' cy='20' r='10'/>", x)
            .add("<text class='badge' text-anchor='middle' x='%s' y='24'>%s</text>\n", x, i + 1);
      }
    }
  }

  private void frame(Scale scale, int ticks, String title, Function<BigDecimal, String> label) {
    for (BigDecimal tick : scale.ticks(ticks)) {
      double y = scale.at(tick.doubleValue());
      svg.add("<path class='grid' d='M%s %sH%s'/>", LEFT, y, RIGHT);
      text("end", LEFT - 6, y + 4, label.apply(tick));
    }

    svg.add("<path class='frame' d='M%s %sH%sV%sH%sz'/>", LEFT, scale.toPixel(), RIGHT, scale.fromPixel(), LEFT)
        .add("<text class='title' x='%s' y='%s'>%s</text>\n", LEFT, scale.toPixel() - 6, title);
  }

  private void area(String style, NavigableMap<Long, Double> series, Scale scale, int sign) {
    NavigableMap<Long, Double> closed = new TreeMap<>(series.subMap(activity.fromNs, activity.toNs));
    closed.put(activity.fromNs - 1, 0.0);
    closed.put(activity.fromNs, Activity.at(series, activity.fromNs));
    closed.put(activity.toNs + 1, 0.0);
    svg.add("<path class='%s' d='%s'/>\n", style, steps(closed, scale, sign));
  }

  /** A path that holds each value until the next, and breaks at NaN. */
  private Html steps(NavigableMap<Long, Double> series, Scale scale, int sign) {
    Html path = new Html();
    double last = Double.NaN;
    for (Map.Entry<Long, Double> point : series.entrySet()) {
      double x = x(point.getKey());
      double y = Math.rint(scale.at(sign * point.getValue()));
      if (Double.isNaN(last) && !Double.isNaN(y)) {
        path.add("M%s %s", x, y);
      } else if (!Double.isNaN(last) && y != last) {
        path.add("H%s", x).add("%s", Double.isNaN(y) ? "" : "V" + y);
      }

      last = y;
    }

    return Double.isNaN(last) ? path : path.add("H%s", RIGHT);
  }

  private double largest(NavigableMap<Long, Double> series) {
    return series.subMap(activity.fromNs, activity.toNs).values().stream()
        .mapToDouble(Math::abs)
        .reduce(Math.abs(Activity.at(series, activity.fromNs)), Math::max);
  }

  private void text(String anchor, double x, double y, String text) {
    svg.add("<text text-anchor='%s' x='%s' y='%s'>%s</text>\n", anchor, x, y, text);
  }

  private String emphasis(Act act) {
    return (activity.isInvolved(act) ? "involved" : "aside") + (activity.isOwners(act) ? "" : " other");
  }

  private double x(long ns) {
    return times.at(seconds(ns));
  }

  private double seconds(long ns) {
    return (ns - activity.alert.startNs()) / 1e9;
  }

  private static double price(Act act) {
    return Objects.requireNonNull(act.price()).doubleValue();
  }

  static String style(@Nullable Side side) {
    return side == Side.SELL ? "sell" : "buy";
  }
}
