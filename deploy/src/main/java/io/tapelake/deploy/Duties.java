package io.tapelake.deploy;

import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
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
import java.util.function.Function;
import java.util.function.Supplier;

/** All that {@code maintain} does, in its order. */
public final class Duties {
  static final List<String> REWRITES = List.of("settle", "pack", "fold");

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
    return maintenance(home, lake, terms, scheduledQuiet(home));
  }

  /** The rewrites alone, made in the caller's way. */
  static Maintenance rewrites(
      Home home,
      Lake lake,
      Lease.Terms terms,
      boolean isScheduled,
      Function<CompactionSettings, Compaction> compaction) {
    Settings settings = home.settings();
    Duration quiet = isScheduled ? scheduledQuiet(home) : Duration.ZERO;
    return new Maintenance(
        lake,
        closedDays(home, settings, lake, quiet),
        List.of(rewrites(home, settings, quiet, compaction)),
        terms);
  }

  private static Duration scheduledQuiet(Home home) {
    Duration interval = new MaintainSettings(home.settings()).interval().orElse(USUAL_INTERVAL);
    return Collections.min(List.of(interval, USUAL_INTERVAL)).multipliedBy(2);
  }

  private static Maintenance maintenance(Home home, Lake lake, Lease.Terms terms, Duration quiet) {
    Settings settings = home.settings();
    return new Maintenance(
        lake,
        closedDays(home, settings, lake, quiet),
        afterClosedDays(home, settings, lake, quiet),
        terms);
  }

  private static ClosedDays closedDays(Home home, Settings settings, Lake lake, Duration quiet) {
    DayChecks checks =
        DayChecks.of(
            settings.kafka(),
            settings.catalog(),
            PATIENCE.plus(settings.commitInterval().multipliedBy(2)),
            () -> Audits.rules(home, "maintain").text());
    return new ClosedDays(lake, checks, new MaintainSettings(settings).closeAfter(), quiet);
  }

  private static Stage rewrites(
      Home home,
      Settings settings,
      Duration quiet,
      Function<CompactionSettings, Compaction> compaction) {
    Duration longer = quiet.multipliedBy(REWRITES_WAIT_LONGER);
    return new Stage(
        REWRITES,
        () -> compaction.apply(CompactionLines.read(settings, longer, scratch(home))),
        true);
  }

  /** Rewrites, derived tables and book checkpoints, scheduled queries, retention, clean-up. */
  private static List<Stage> afterClosedDays(
      Home home, Settings settings, Lake lake, Duration quiet) {
    RetentionSettings retention = new RetentionSettings(settings);
    return List.of(
        rewrites(home, settings, quiet, how -> new Compaction(lake, how)),
        ahead(() -> new Derived(lake, DerivedSettings.targetLag(settings)), Derived.TASK),
        onTime(() -> new BookCheckpoints(lake), BookCheckpoints.TASK),
        onTime(() -> QuerySettings.scheduled(home, lake), ScheduledQueries.TASK),
        onTime(() -> retention.duties(lake).get(0), "manifests"),
        // Each snapshot that stays makes every commit dearer.
        onTime(() -> retention.duties(lake).get(1), "expire").takingTurns(),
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
