package io.tapelake.jobs.surveil;

import io.tapelake.alerting.AlertRows;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.jobs.BatchCluster;
import io.tapelake.jobs.LocalBatch;
import io.tapelake.jobs.surveil.Messages.Part;
import io.tapelake.jobs.surveil.Messages.Raised;
import io.tapelake.jobs.surveil.Messages.Span;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;

/** The batch job: reads a day's files, sorts each symbol's rows by time, and runs the detectors. */
public final class SurveilJob {
  private final CatalogSettings catalog;
  private final LocalDate date;
  private final List<Part> parts;
  private final Set<String> symbols = new HashSet<>();
  private long orderEvents;

  /** Fixes which files will be read. */
  public SurveilJob(CatalogSettings catalog, Lake lake, LocalDate date) {
    this.catalog = catalog;
    this.date = date;
    DayRows rows = new DayRows(lake, date);
    this.parts = rows.parts(EventTable.ORDERS);
    for (Part part : parts) {
      rows.read(
          part,
          (event, channel) -> {
            if (rows.isOwn(event)) {
              symbols.add(event.string(Column.SYMBOL));
              orderEvents++;
            }
          });
    }

    parts.addAll(rows.parts(EventTable.MARKET_DATA));
  }

  long orderEvents() {
    return orderEvents;
  }

  /** For each text of thresholds, every version of its alerts, oldest first. */
  public List<List<Alert>> run(List<String> thresholds, BatchCluster cluster, int parallelism) {
    List<List<Alert>> alerts = new ArrayList<>();
    thresholds.forEach(unused -> alerts.add(new ArrayList<>()));
    if (symbols.isEmpty()) {
      return alerts;
    }

    try (StreamExecutionEnvironment environment =
            cluster.environment(parallelism, new Configuration());
        CloseableIterator<Raised> results = start(environment, thresholds)) {
      while (results.hasNext()) {
        Raised raised = results.next();
        Event row = Packer.rows(raised.row()).get(0).fill(new Event(EventTable.ALERTS));
        alerts.get(raised.thresholds()).add(AlertRows.alert(row));
      }
    } catch (Exception e) {
      throw LocalBatch.failure("run the detectors over " + date, e);
    }

    Comparator<Alert> order =
        Comparator.comparingLong(Alert::decidedNs)
            .thenComparing(Alert::alertId)
            .thenComparingInt(Alert::version);
    alerts.forEach(list -> list.sort(order));
    return alerts;
  }

  private CloseableIterator<Raised> start(
      StreamExecutionEnvironment environment, List<String> thresholds) throws Exception {
    // Left to itself, Flink would size the reading stage by the few bytes that name the files.
    int tasks = environment.getParallelism();
    return environment
        .fromData(parts, Types.POJO(Part.class))
        .uid("surveil-files")
        .rebalance()
        .flatMap(new ReadParts(catalog, date, symbols), Types.POJO(Span.class))
        .uid("surveil-read")
        .setParallelism(tasks)
        // Flink only sorts by these, so they can be spans.
        .assignTimestampsAndWatermarks(
            WatermarkStrategy.<Span>noWatermarks()
                .withTimestampAssigner((piece, unused) -> piece.span()))
        .keyBy(Span::symbol, Types.STRING)
        .process(new DetectSymbols(catalog, thresholds), Types.POJO(Raised.class))
        .uid("surveil-detect")
        .setParallelism(tasks)
        .executeAndCollect("tapelake-surveil " + date);
  }
}
