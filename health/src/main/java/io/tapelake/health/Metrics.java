package io.tapelake.health;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A report's figures as Prometheus gauges, named {@code tapelake_KIND_FIGURE}. */
public final class Metrics {
  private Metrics() {}

  /** In Prometheus's text format. */
  public static String text(Report report) {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, snapshots(report));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString(StandardCharsets.UTF_8);
  }

  static MetricSnapshots snapshots(Report report) {
    MetricSnapshots.Builder all = MetricSnapshots.builder();
    add(
        all,
        "healthy",
        "1 if there is no problem",
        Map.of(Labels.EMPTY, report.isHealthy() ? 1.0 : 0.0));

    Map<Labels, Double> problems = new HashMap<>();
    for (Problem problem : report.problems()) {
      problems.put(Labels.of("check", problem.check().id(), "subject", problem.subject()), 1.0);
    }
    add(all, "problem", "1 for each threshold that is passed", problems);

    for (Kind kind : Kind.values()) {
      for (Figure figure : kind.figures()) {
        Map<Labels, Double> points = new HashMap<>();
        for (Row row : report.rows(kind)) {
          Double value = number(row.value(figure));
          if (value != null) {
            points.put(Labels.of(label(kind), row.name()), value);
          }
        }
        add(all, kind.id() + "_" + figure.metric, figure.help, points);
      }
    }
    return all.build();
  }

  private static String label(Kind kind) {
    return switch (kind) {
      case SERVICE, TABLE, FEED, CHANNEL, DAY, TASK -> kind.id();
      case HISTORY, DERIVED -> "table";
      case MAINTENANCE -> "command";
      case GAP -> "channel";
      case UNMAPPED -> "kind";
    };
  }

  private static @Nullable Double number(@Nullable Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    } else if (value instanceof Instant time) {
      return time.toEpochMilli() / 1000.0;
    } else if (value instanceof Boolean truth) {
      return truth ? 1.0 : 0.0;
    }
    return null;
  }

  private static void add(
      MetricSnapshots.Builder all, String name, String help, Map<Labels, Double> points) {
    if (points.isEmpty()) {
      return;
    }

    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name("tapelake_" + name).help(help);
    points.forEach(
        (labels, value) ->
            gauge.dataPoint(
                GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
    all.metricSnapshot(gauge.build());
  }
}
