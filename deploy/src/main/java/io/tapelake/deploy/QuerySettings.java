package io.tapelake.deploy;

import io.tapelake.compaction.Duty;
import io.tapelake.events.TapelakeException;
import io.tapelake.maintenance.CheckedDays;
import io.tapelake.queries.Trino;
import io.tapelake.queries.named.ScheduledQueries;
import io.tapelake.queries.named.ScheduledQuery;
import io.tapelake.tables.Lake;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of investigations. */
public final class QuerySettings {
  private QuerySettings() {}

  /** Runs those of {@code maintain.queries} for the days that {@code maintain} has checked. */
  static Duty scheduled(Home home, Lake lake) {
    Settings settings = home.settings();
    ZoneId zone = zone(settings);
    List<ScheduledQuery> queries;
    try {
      queries =
          ScheduledQuery.parseAll(settings.values().text(Key.SCHEDULED_QUERIES), home.path(), zone);
    } catch (TapelakeException e) {
      throw settings
          .values()
          .bad(Key.SCHEDULED_QUERIES, String.valueOf(e.getMessage()).replaceFirst("\\.$", ""));
    }

    return new ScheduledQueries(
        lake,
        queries,
        () -> CheckedDays.of(lake),
        (sql, rows) -> {
          try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
            trino.run(sql, rows);
          }
        });
  }

  /** The zone of times that are typed without an offset, or null if those are refused. */
  public static @Nullable ZoneId zone(Settings settings) {
    String zone = settings.values().text(Key.TIME_ZONE);
    try {
      return zone.isEmpty() ? null : ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw settings
          .values()
          .bad(Key.TIME_ZONE, "'" + zone + "' is not a zone such as UTC or America/New_York");
    }
  }
}
