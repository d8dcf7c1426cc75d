package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.math.BigDecimal;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The drawing that a chart's panels share, with time running across it. */
final class Plot {
  static final double LEFT = 78;
  static final double RIGHT = 970;

  final Html svg = new Html();

  private final Activity activity;
  private final Scale times;

  Plot(Activity activity) {
    this.activity = activity;
    this.times = new Scale(seconds(activity.fromNs), seconds(activity.toNs) + 1e-9, LEFT, RIGHT);
  }

  double x(long ns) {
    return times.at(seconds(ns));
  }

  boolean shows(long ns) {
    return ns >= activity.fromNs && ns <= activity.toNs;
  }

  /** A panel's grid, border and title. */
  void frame(Scale scale, int ticks, String title, Function<BigDecimal, String> label) {
    double top = scale.toPixel();
    for (BigDecimal tick : scale.ticks(ticks)) {
      double y = scale.at(tick.doubleValue());
      svg.add("<path class='grid' d='M%s %sH%s'/>", LEFT, y, RIGHT);
      text("end", LEFT - 6, y + 4, label.apply(tick));
    }

    for (BigDecimal tick : times.ticks(10)) {
      svg.add(
          "<path class='grid' d='M%s %sV%s'/>",
          times.at(tick.doubleValue()), top, scale.fromPixel());
    }

    svg.add(
        "<path class='frame' d='M%s %sH%sV%sH%sz'/>", LEFT, top, RIGHT, scale.fromPixel(), LEFT);
    text("title", LEFT, top - 6, title);
  }

  void timeAxis(double y) {
    for (BigDecimal tick : times.ticks(10)) {
      text("middle", times.at(tick.doubleValue()), y + 17, Words.number(tick));
    }

    String start = Words.clock(activity.alert.startNs());
    text(
        "middle", (LEFT + RIGHT) / 2, y + 37, "Seconds from the first event, at " + start + " UTC");
  }

  /** Fills the space between a series and zero. */
  void area(String style, NavigableMap<Long, Double> series, Scale scale, int sign) {
    NavigableMap<Long, Double> closed = visible(series);
    closed.put(activity.fromNs - 1, 0.0);
    closed.put(activity.toNs + 1, 0.0);
    line(style, closed, scale, sign);
  }

  /** Holds each value until the next, and breaks at NaN. */
  void line(String style, NavigableMap<Long, Double> series, Scale scale, int sign) {
    svg.add("<path class='%s' d='", style);
    double last = Double.NaN;
    for (Map.Entry<Long, Double> point : series.entrySet()) {
      double y = Math.rint(scale.at(sign * point.getValue()));
      if (Double.isNaN(last) && !Double.isNaN(y)) {
        svg.add("M%s %s", x(point.getKey()), y);
      } else if (!Double.isNaN(last) && y != last) {
        svg.add("H%s%s", x(point.getKey()), Double.isNaN(y) ? "" : "V" + y);
      }

      last = y;
    }

    svg.add("%s'/>\n", Double.isNaN(last) ? "" : "H" + RIGHT);
  }

  /** A copy of the part that is drawn, with a value at its start. */
  NavigableMap<Long, Double> visible(NavigableMap<Long, Double> series) {
    NavigableMap<Long, Double> part = new TreeMap<>(series.subMap(activity.fromNs, activity.toNs));
    part.put(activity.fromNs, Activity.at(series, activity.fromNs));
    return part;
  }

  void text(String style, double x, double y, String text) {
    svg.add("<text class='%s' x='%s' y='%s'>%s</text>\n", style, x, y, text);
  }

  static String style(@Nullable Side side) {
    return side == Side.SELL ? "sell" : "buy";
  }

  private double seconds(long ns) {
    return (ns - activity.alert.startNs()) / 1e9;
  }
}
