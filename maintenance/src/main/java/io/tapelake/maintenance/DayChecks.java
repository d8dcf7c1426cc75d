package io.tapelake.maintenance;

import io.tapelake.alerting.Revision;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.surveil.Surveillance;
import io.tapelake.reconciliation.ChannelDay;
import io.tapelake.reconciliation.Difference;
import io.tapelake.reconciliation.Reconciler;
import io.tapelake.reconciliation.Report;
import io.tapelake.reconciliation.Scope;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;

/** What is done to a closed day. Each says in a phrase what it found, or throws. */
public interface DayChecks {
  String reconcile(LocalDate day);

  String surveil(LocalDate day);

  /**
   * The commands of the same names.
   *
   * @param patience how long the archive job may stand still
   * @param thresholds gives the text of the thresholds file
   */
  static DayChecks of(
      KafkaSettings kafka,
      CatalogSettings catalog,
      Duration patience,
      Supplier<String> thresholds) {
    return new DayChecks() {
      @Override
      public String reconcile(LocalDate day) {
        try (Reconciler reconciler = new Reconciler(kafka, catalog, patience)) {
          return judge(day, reconciler.check(Scope.of(day), List.of()));
        }
      }

      @Override
      public String surveil(LocalDate day) {
        Surveillance.Outcome outcome =
            new Surveillance(kafka, catalog, Runtime.getRuntime().availableProcessors())
                .record(day, thresholds.get());
        Revision alerts = outcome.revision();
        return "%d order events; alerts: %d raised, %d confirmed, %d changed, %d superseded, %d unchanged"
            .formatted(
                outcome.orderEvents(),
                alerts.raised(),
                alerts.confirmed(),
                alerts.changed(),
                alerts.superseded(),
                alerts.unchanged());
      }
    };
  }

  private static String judge(LocalDate day, Report report) {
    List<Difference> differences = report.differences();
    if (!differences.isEmpty()) {
      String more =
          differences.size() == 1
              ? ""
              : " `tapelake reconcile --date %s` lists all %d.".formatted(day, differences.size());
      throw new TapelakeException(
          "Cannot reconcile " + day + ". " + differences.get(0).sentence() + more);
    }

    return "%d messages received and %d rows stored, with no difference"
        .formatted(
            report.days().stream().mapToLong(ChannelDay::received).sum(),
            report.days().stream().mapToLong(ChannelDay::rows).sum());
  }
}
