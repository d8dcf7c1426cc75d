package io.tapelake.jobs.surveil;

import io.tapelake.alerting.AlertLog;
import io.tapelake.alerting.Revision;
import io.tapelake.alerting.StoredAlerts;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnValues;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.ingest.Archived;
import io.tapelake.jobs.BatchCluster;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** Runs the detectors over a stored day, as a Flink batch job. */
public final class Surveillance {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final int ALERTS_PER_TRANSACTION = 2000;

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private final BatchCluster cluster;
  private final int parallelism;

  /**
   * What a run recorded.
   *
   * @param orderEvents the day's rows of {@code orders} that have a symbol
   */
  public record Outcome(long orderEvents, Revision revision) {}

  /** The open alerts that other thresholds would add, those they would lose, and how many stay. */
  public record BackTest(List<Alert> gained, List<Alert> lost, int kept) {}

  /** With a Flink cluster inside this process. */
  public Surveillance(KafkaSettings kafka, CatalogSettings catalog, int parallelism) {
    this(kafka, catalog, BatchCluster.IN_PROCESS, parallelism);
  }

  public Surveillance(
      KafkaSettings kafka, CatalogSettings catalog, BatchCluster cluster, int parallelism) {
    this.cluster = cluster;
    this.kafka = kafka;
    this.catalog = catalog;
    this.parallelism = parallelism;
  }

  /**
   * Records the day's alerts, and returns once they can be queried. Running it again adds nothing.
   *
   * @param thresholds the text of a thresholds file
   */
  public Outcome record(LocalDate date, String thresholds) {
    try (Lake lake = Lake.open(catalog);
        AlertLog log = new AlertLog(kafka, "alerts/replay/" + date)) {
      // In this order, so that no live alert is superseded for rows that the job did not see.
      List<Alert> stored = StoredAlerts.of(kafka, lake, date);
      SurveilJob job = plan(lake, date);
      Revision revision =
          Revision.of(stored, job.run(List.of(thresholds), cluster, parallelism).get(0));
      List<Alert> versions = revision.versions();
      for (int from = 0; from < versions.size(); from += ALERTS_PER_TRANSACTION) {
        log.publish(
            versions.subList(from, Math.min(versions.size(), from + ALERTS_PER_TRANSACTION)));
      }

      awaitDays(lake, EventTable.ALERTS, date, date);
      return new Outcome(job.orderEvents(), revision);
    }
  }

  /** Runs the day under both texts of thresholds, and records nothing. */
  public BackTest backTest(LocalDate date, String thresholds, String others) {
    try (Lake lake = Lake.open(catalog)) {
      List<List<Alert>> runs =
          plan(lake, date).run(List.of(thresholds, others), cluster, parallelism);
      Map<String, Alert> usual = open(runs.get(0));
      Map<String, Alert> tried = open(runs.get(1));
      List<Alert> lost = without(usual, tried);
      return new BackTest(without(tried, usual), lost, usual.size() - lost.size());
    }
  }

  private SurveilJob plan(Lake lake, LocalDate date) {
    awaitDays(lake, EventTable.ORDERS, date, date.plusDays(Engine.AMENDMENT_DAYS));
    awaitDays(lake, EventTable.MARKET_DATA, date, date);
    return new SurveilJob(catalog, lake, date);
  }

  /** Waits until the table has all of those days' rows that Kafka has now. */
  private void awaitDays(Lake lake, EventTable table, LocalDate first, LocalDate last) {
    Progress progress = Progress.of(lake.table(table));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    TopicReader.read(
        kafka,
        table,
        partition -> progress.next(partition.topic(), partition.partition()),
        batch -> {
          if (hasDay(batch, first, last)) {
            offsets.put(new TopicPartition(batch.topic(), batch.partition()), batch.offset());
          }
        });
    Archived.await(kafka, lake, PATIENCE, offsets);
  }

  private static boolean hasDay(Batch batch, LocalDate first, LocalDate last) {
    ColumnValues days = batch.column(Column.TRADING_DATE);
    return IntStream.range(0, days.valuesBefore(batch.rowCount()))
        .mapToLong(days::value)
        .anyMatch(day -> day >= first.toEpochDay() && day <= last.toEpochDay());
  }

  private static Map<String, Alert> open(List<Alert> versions) {
    Map<String, Alert> latest = Revision.latest(versions);
    latest.values().removeIf(alert -> !Revision.isOpen(alert));
    return latest;
  }

  private static List<Alert> without(Map<String, Alert> alerts, Map<String, Alert> others) {
    return alerts.values().stream().filter(alert -> !others.containsKey(alert.alertId())).toList();
  }
}
