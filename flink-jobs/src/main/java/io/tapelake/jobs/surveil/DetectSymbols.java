package io.tapelake.jobs.surveil;

import io.tapelake.alerting.AlertRows;
import io.tapelake.alerting.LakeReference;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.Event;
import io.tapelake.jobs.Leftovers;
import io.tapelake.jobs.surveil.Messages.Raised;
import io.tapelake.jobs.surveil.Messages.Span;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;

/** Runs the detectors. In batch mode Flink gives one symbol after another, each span by span. */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class DetectSymbols extends KeyedProcessFunction<String, Span, Raised> {
  private record Found(int thresholds, Alert alert) {}

  private final CatalogSettings catalog;
  private final List<String> texts;

  private transient LakeReference reference;
  private transient List<Thresholds> thresholds;
  private transient List<Engine> engines;
  private transient RowSorter sorter;
  private transient List<Found> found;
  private transient long span;

  DetectSymbols(CatalogSettings catalog, List<String> thresholds) {
    this.catalog = catalog;
    this.texts = List.copyOf(thresholds);
  }

  @Override
  public void open(OpenContext context) {
    Leftovers.endWithJob(getRuntimeContext());
    this.engines = new ArrayList<>();
    this.sorter = new RowSorter();
    this.found = new ArrayList<>();
    this.thresholds =
        texts.stream().map(text -> Thresholds.parse(text, "the job's settings")).toList();
    try (Lake lake = Lake.open(catalog)) {
      Reference known = Reference.read(lake, ReferenceKind.values());
      this.reference = new LakeReference(() -> known);
    }
  }

  @Override
  public void processElement(Span piece, Context context, Collector<Raised> output) {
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

    if (piece.span() != span) {
      sorter.drain(this::detect);
      this.span = piece.span();
    }

    sorter.add(piece.events());
  }

  @Override
  public void onTimer(long time, OnTimerContext context, Collector<Raised> output) {
    sorter.drain(this::detect);
    engines.forEach(engine -> engine.advance(Long.MAX_VALUE));
    engines.clear();
    for (Found each : found) {
      Packer packer = new Packer();
      packer.add(AlertRows.row(each.alert()), "", each.alert().decidedNs());
      output.collect(new Raised(each.thresholds(), packer.pack()));
    }

    found.clear();
  }

  private void detect(Event event, String channel) {
    for (Engine engine : engines) {
      engine.accept(event, channel);
    }
  }
}
