package io.tapelake.deploy;

import io.tapelake.alerting.Rules;
import io.tapelake.compaction.Duty;
import io.tapelake.maintenance.ClosedDays;
import io.tapelake.maintenance.DayChecks;
import io.tapelake.maintenance.Lease;
import io.tapelake.maintenance.Maintenance;
import io.tapelake.maintenance.Stage;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** All that {@code maintain} does, in its order. */
public final class Duties {
  // The archive job may hold a long load's rows back for 30 seconds.
  private static final Duration PATIENCE = Duration.ofSeconds(45);

  private Duties() {}

  /** For a run that somebody has asked for, which checks a day however lately it has changed. */
  public static Maintenance maintenance(Home home, Lake lake, Lease.Terms terms) {
    return maintenance(home, lake, terms, Duration.ZERO);
  }

  /** For the local schedule, which leaves a day alone while it is being loaded. */
  static Maintenance scheduled(Home home, Lake lake, Lease.Terms terms) {
    Duration interval = new MaintainSettings(home.settings()).interval().orElse(Duration.ZERO);
    return maintenance(home, lake, terms, interval.multipliedBy(2));
  }

  private static Maintenance maintenance(Home home, Lake lake, Lease.Terms terms, Duration quiet) {
    Settings settings = home.settings();
    DayChecks checks =
        DayChecks.of(
            settings.kafka(),
            settings.catalog(),
            PATIENCE.plus(settings.commitInterval().multipliedBy(2)),
            () -> Rules.in(home.rulesFile()).text());
    ClosedDays days =
        new ClosedDays(lake, checks, new MaintainSettings(settings).closeAfter(), quiet);
    return new Maintenance(lake, days, afterClosedDays(settings, lake), terms);
  }

  /** Rewrites, derived tables and book checkpoints, scheduled queries, retention, clean-up. */
  private static List<Stage> afterClosedDays(Settings settings, Lake lake) {
    RetentionSettings retention = new RetentionSettings(settings);
    return List.of(
        byAge(() -> retention.duties(lake).get(0), "manifests"),
        byAge(() -> retention.duties(lake).get(1), "expire"),
        byAge(() -> retention.duties(lake).get(2), "orphans"));
  }

  private static Stage byAge(Supplier<Duty> duty, String... tasks) {
    return new Stage(List.of(tasks), duty, false);
  }
}
