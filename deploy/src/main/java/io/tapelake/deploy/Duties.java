package io.tapelake.deploy;

import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.Duty;
import io.tapelake.maintenance.ClosedDays;
import io.tapelake.maintenance.DayChecks;
import io.tapelake.maintenance.Lease;
import io.tapelake.maintenance.Maintenance;
import io.tapelake.maintenance.Stage;
import io.tapelake.queries.book.BookCheckpoints;
import io.tapelake.queries.derived.Derived;
import io.tapelake.queries.named.ScheduledQueries;
import io.tapelake.tables.Lake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** All that {@code maintain} does, in its order. */
public final class Duties {
  // The archive job may hold a long load's rows back for 30 seconds.
  private static final Duration PATIENCE = Duration.ofSeconds(45);
  private static final Duration USUAL_INTERVAL = Duration.ofMinutes(1);
  private static final int REWRITES_WAIT_LONGER = 5;

  private Duties() {}

  /** For a run that somebody has asked for, which takes a day however lately it has changed. */
  public static Maintenance maintenance(Home home, Lake lake, Lease.Terms terms) {
    return maintenance(home, lake, terms, Duration.ZERO);
  }

  /** For a schedule, which would otherwise do a day again at every run while it is being loaded. */
  public static Maintenance scheduled(Home home, Lake lake, Lease.Terms terms) {
    Duration interval = new MaintainSettings(home.settings()).interval().orElse(USUAL_INTERVAL);
    return maintenance(
        home, lake, terms, Collections.min(List.of(interval, USUAL_INTERVAL)).multipliedBy(2));
  }

  private static Maintenance maintenance(Home home, Lake lake, Lease.Terms terms, Duration quiet) {
    Settings settings = home.settings();
    DayChecks checks =
        DayChecks.of(
            settings.kafka(),
            settings.catalog(),
            PATIENCE.plus(settings.commitInterval().multipliedBy(2)),
            () -> Audits.rules(home, "maintain").text());
    ClosedDays days =
        new ClosedDays(lake, checks, new MaintainSettings(settings).closeAfter(), quiet);
    return new Maintenance(lake, days, afterClosedDays(home, settings, lake, quiet), terms);
  }

  /** Rewrites, derived tables and book checkpoints, scheduled queries, retention, clean-up. */
  private static List<Stage> afterClosedDays(
      Home home, Settings settings, Lake lake, Duration quiet) {
    Duration longer = quiet.multipliedBy(REWRITES_WAIT_LONGER);
    RetentionSettings retention = new RetentionSettings(settings);
    return List.of(
        ahead(
            () -> new Compaction(lake, CompactionLines.read(settings, longer, scratch(home))),
            "settle",
            "pack",
            "fold"),
        ahead(() -> new Derived(lake, DerivedSettings.targetLag(settings)), Derived.TASK),
        onTime(() -> new BookCheckpoints(lake), BookCheckpoints.TASK),
        onTime(() -> QuerySettings.scheduled(home, lake), ScheduledQueries.TASK),
        onTime(() -> retention.duties(lake).get(0), "manifests"),
        onTime(() -> retention.duties(lake).get(1), "expire"),
        onTime(() -> retention.duties(lake).get(2), "orphans"));
  }

  // The temporary folder may be memory, but a home that is only configuration may be read-only.
  private static Path scratch(Home home) {
    return Files.isWritable(home.path())
        ? home.path().resolve("scratch")
        : Path.of(System.getProperty("java.io.tmpdir"));
  }

  private static Stage ahead(Supplier<Duty> duty, String... tasks) {
    return new Stage(List.of(tasks), duty, true);
  }

  private static Stage onTime(Supplier<Duty> duty, String... tasks) {
    return new Stage(List.of(tasks), duty, false);
  }
}
