package io.tapelake.maintenance;

import io.tapelake.queries.WorkTables;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.Lake;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;

/** The closed days, for work that must follow their late data as the detectors do. */
public final class CheckedDays {
  private CheckedDays() {}

  /**
   * When {@code surveil} last began on each day, whatever became of it, unless the day has since
   * been disposed of.
   */
  public static Map<LocalDate, Instant> of(Lake lake) {
    Map<LocalDate, Instant> days = new TreeMap<>();
    if (lake.catalog().tableExists(Lake.identifier(RunsTable.NAME))) {
      Table runs = lake.catalog().loadTable(Lake.identifier(RunsTable.NAME));
      for (Record row :
          WorkTables.read(
              IcebergGenerics.read(runs)
                  .select("day", "started_at")
                  .where(Expressions.equal("task", ClosedDays.SURVEIL)))) {
        days.merge(
            (LocalDate) row.getField("day"),
            ((OffsetDateTime) row.getField("started_at")).toInstant(),
            (a, b) -> a.isAfter(b) ? a : b);
      }
    }

    Disposals disposals = Disposals.read(lake);
    days.entrySet()
        .removeIf(
            day ->
                disposals.takes(
                    day.getKey(), ChronoUnit.NANOS.between(Instant.EPOCH, day.getValue())));
    return days;
  }
}
