package io.tapelake.queries.evidence;

import io.tapelake.detection.Side;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiConsumer;

/**
 * Price, depth and the owner's position over an episode, as SVG. Buying is blue and selling orange,
 * and each also has a shape, dash or direction of its own, so that colour is never needed.
 */
final class Chart {
  private static final double DEPTH_TOP = 430;
  private static final double DEPTH_BOTTOM = 610;
  private static final double POSITION_TOP = 644;
  private static final double POSITION_BOTTOM = 724;
  private static final int BADGE = 23;
  private static final int MOMENT_LABEL = 80;

  private final Activity activity;
  private final Plot plot;

  private Chart(Activity activity) {
    this.activity = activity;
    this.plot = new Plot(activity);
  }

  static Html of(Activity activity, List<Story.Sentence> story) {
    Chart chart = new Chart(activity);
    chart.moments();
    chart.depth(PricePanel.draw(activity, chart.plot));
    chart.position();
    chart.plot.timeAxis(POSITION_BOTTOM);
    chart.numbers(story);
    return new Html()
        .add(
            "<figure><svg viewBox='0 0 1000 770' role='img' aria-label='%s'>\n%s</svg>\n",
            "Price, depth and position over time. " + activity.alert.summary(), chart.plot.svg)
        .add("<figcaption>%s</figcaption></figure>\n", key(activity.alert.owner()));
  }

  private void moments() {
    if (activity.contents.hasMarket()) {
      double free = 0;
      List<Long> moments = activity.moments();
      for (int i = 0; i < moments.size(); i++) {
        double x = plot.x(moments.get(i));
        free = Math.max(x, free + MOMENT_LABEL);
        plot.svg.add(
            "<path class='moment' d='M%s %sV%s'/>", x, PricePanel.TOP, PricePanel.BOTTOM + 4);
        plot.text(
            "middle",
            Math.min(free, Plot.RIGHT - 10 - MOMENT_LABEL * (moments.size() - 1 - i)),
            PricePanel.BOTTOM + 16,
            "book " + Contents.MOMENTS.get(i));
      }
    }
  }

  private void depth(Scale prices) {
    Map<Side, NavigableMap<Long, Double>> all = new EnumMap<>(Side.class);
    Map<Side, NavigableMap<Long, Double>> own = new EnumMap<>(Side.class);
    double most = 1;
    for (Side side : Side.values()) {
      NavigableMap<Long, Double> depth = MarketSeries.depth(activity, side, prices);
      NavigableMap<Long, Double> shown =
          activity.shown(side, span -> prices.has(span.price().doubleValue()));
      all.put(side, depth);
      own.put(side, shown);
      most = Math.max(most, Math.max(largest(depth), largest(shown)));
    }

    Scale scale = new Scale(-1.1 * most, 1.1 * most, DEPTH_BOTTOM, DEPTH_TOP);
    String title = "Size displayed at those prices: offers above the line, bids below";
    plot.frame(scale, 6, title, tick -> Words.number(tick.abs()));
    all.forEach((side, series) -> plot.area("depth", series, scale, -side.sign()));
    own.forEach(
        (side, series) -> plot.area("owned " + Plot.style(side), series, scale, -side.sign()));
    plot.svg.add("<path class='zero' d='M%s %sH%s'/>\n", Plot.LEFT, scale.at(0), Plot.RIGHT);
  }

  private void position() {
    NavigableMap<Long, Double> position = plot.visible(activity.position());
    double most = Math.max(2, largest(position));
    Scale scale = new Scale(-1.2 * most, 1.2 * most, POSITION_BOTTOM, POSITION_TOP);
    String title = "Bought less sold by " + activity.alert.owner() + ", before any bust";
    plot.frame(scale, 5, title, Words::number);
    plot.area("depth", position, scale, 1);
    plot.line("best", position, scale, 1);
  }

  /** Ties each sentence of the story to its time. */
  private void numbers(List<Story.Sentence> story) {
    double free = Plot.LEFT;
    for (int i = 0; i < story.size(); i++) {
      long ns = story.get(i).fromNs();
      if (plot.shows(ns)) {
        double x =
            Math.max(free, Math.min(plot.x(ns), Plot.RIGHT - BADGE * (story.size() - 1 - i)));
        free = x + BADGE;
        plot.svg
            .add("<path class='leader' d='M%s 30L%s 56V%s'/>", x, plot.x(ns), PricePanel.TOP)
            .add("<circle class='badge' cx='%s' cy='20' r='10'/>", x);
        plot.text("middle badge", x, 24, Integer.toString(i + 1));
      }
    }
  }

  private double largest(NavigableMap<Long, Double> series) {
    return plot.visible(series).values().stream().mapToDouble(Math::abs).max().orElse(0);
  }

  private static Html key(String owner) {
    Html key = new Html();
    BiConsumer<Html, String> entry =
        (shape, meaning) ->
            key.add("<span><svg viewBox='0 0 28 20'>%s</svg> %s</span>\n", shape, meaning);
    for (Side side : Side.values()) {
      entry.accept(PricePanel.mark("NEW", side, 14, 10), "order to " + Words.of(side.name()));
      entry.accept(PricePanel.mark("FILL", side, 14, 10), Story.traded(side));
    }

    entry.accept(PricePanel.mark("REPLACE", null, 14, 10), "change");
    entry.accept(PricePanel.mark("CANCEL", null, 14, 10), "cancel");
    entry.accept(
        path("resting buy", "M0 8h28M0 10h28M0 12h28M0 9h28M0 11h28"),
        "resting, thicker if larger");
    entry.accept(path("best bid", "M0 10h28"), "best bid");
    entry.accept(path("best offer", "M0 10h28"), "best offer");
    entry.accept(path("depth", "M2 3h24v14h-24z"), "all displayed size");
    entry.accept(
        path("owned buy", "M2 10h24v7h-24z").add("%s", path("owned sell", "M2 3h24v7h-24z")),
        "the size that " + owner + " showed");
    return key.add("<p>Solid marks are those of %s, and hollow ones another party's.", owner)
        .add(" Faint ones are orders that the alert does not concern.")
        .add(" The numbers are those of the list above. The market is that of all venues.</p>");
  }

  private static Html path(String style, String outline) {
    return new Html().add("<path class='%s' d='%s'/>", style, outline);
  }
}
