package io.tapelake.jobs.surveil;

import io.tapelake.alerting.AlertRows;
import io.tapelake.alerting.LakeReference;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.EventOrder;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.Event;
import io.tapelake.jobs.Leftovers;
import io.tapelake.jobs.surveil.Messages.Raised;
import io.tapelake.jobs.surveil.Messages.Row;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs the detectors. In batch mode Flink gives one symbol after another, each in time order. */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class DetectSymbols extends KeyedProcessFunction<String, Row, Raised> {
  private record Tied(Event event, String channel) {}

  private record Found(int thresholds, Alert alert) {}

  private final CatalogSettings catalog;
  private final List<String> texts;

  private transient LakeReference reference;
  private transient List<Thresholds> thresholds;
  private transient List<Engine> engines;
  private transient List<Tied> tied;
  private transient List<Found> found;
  private transient long tiedNs;

  DetectSymbols(CatalogSettings catalog, List<String> thresholds) {
    this.catalog = catalog;
    this.texts = List.copyOf(thresholds);
  }

  @Override
  public void open(OpenContext context) {
    Leftovers.endWithJob(getRuntimeContext());
    this.engines = new ArrayList<>();
    this.tied = new ArrayList<>();
    this.found = new ArrayList<>();
    this.thresholds =
        texts.stream().map(text -> Thresholds.parse(text, "the job's settings")).toList();
    try (Lake lake = Lake.open(catalog)) {
      Reference known = Reference.read(lake, ReferenceKind.values());
      this.reference = new LakeReference(() -> known);
    }
  }

  @Override
  public void processElement(Row row, Context context, Collector<Raised> output)
      throws IOException {
    if (engines.isEmpty()) {
      for (Thresholds each : thresholds) {
        int index = engines.size();
        engines.add(
            new Engine(
                each, reference, Alert.Source.REPLAY, alert -> found.add(new Found(index, alert))));
      }

      // This fires when the symbol's rows end.
      context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
    }

    if (row.tsNs() != tiedNs) {
      release();
      this.tiedNs = row.tsNs();
    }

    tied.add(new Tied(EventBytes.event(row.event()), row.channel()));
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<Raised> output)
      throws IOException {
    release();
    engines.forEach(engine -> engine.advance(Long.MAX_VALUE));
    engines.clear();
    for (Found each : found) {
      output.collect(new Raised(each.thresholds(), EventBytes.of(AlertRows.row(each.alert()))));
    }

    found.clear();
  }

  private void release() {
    tied.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
    for (Engine engine : engines) {
      tied.forEach(each -> engine.accept(each.event(), each.channel()));
    }

    tied.clear();
  }
}
