package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.Samples;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Each day's figures, with the early days beside the late ones. */
final class Trend {
  static final int FEWEST_DAYS = 3;

  private final List<Map<String, Double>> days = new ArrayList<>();

  /** Returns the day as a line of progress. Every day must have the same figures. */
  String add(Map<String, Double> figures) {
    days.add(figures);
    List<String> parts = new ArrayList<>();
    figures.forEach((name, value) -> parts.add(name + " " + text(value)));
    return "Day " + days.size() + ": " + String.join("; ", parts);
  }

  /** The median of a third of the days. The first is left out, as the servers are then cold. */
  double early(String name) {
    return median(days.subList(1, 1 + third()), name);
  }

  double late(String name) {
    return median(days.subList(days.size() - third(), days.size()), name);
  }

  String table() {
    StringBuilder table = new StringBuilder("| Figure |");
    for (int day = 1; day <= days.size(); day++) {
      table.append(" Day ").append(day).append(" |");
    }

    table.append(" Early | Late |\n| --- |").append(" ---: |".repeat(days.size() + 2));
    for (String name : days.get(0).keySet()) {
      table.append("\n| ").append(name).append(" |");
      days.forEach(day -> table.append(cell(day.getOrDefault(name, Double.NaN))));
      table.append(cell(early(name))).append(cell(late(name)));
    }

    return table
        .append("\n\nEarly is the median of days 2 to ")
        .append(1 + third())
        .append(", and late of the last ")
        .append(third())
        .append('.')
        .toString();
  }

  static String text(double value) {
    return Double.isNaN(value)
        ? "none"
        : String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
  }

  private int third() {
    return days.size() / FEWEST_DAYS;
  }

  private static String cell(double value) {
    return " " + text(value) + " |";
  }

  private static double median(List<Map<String, Double>> days, String name) {
    List<Double> known =
        days.stream()
            .map(day -> day.getOrDefault(name, Double.NaN))
            .filter(value -> !value.isNaN())
            .toList();
    return known.isEmpty() ? Double.NaN : Samples.of(known, one -> one).median();
  }
}
