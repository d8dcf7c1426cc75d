package io.tapelake.compaction;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.tapelake.compaction.Hold.Days;
import io.tapelake.compaction.Hold.Step;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The columns of {@code holds}, which has one row for each placing and each release. */
final class HoldRows {
  private static final String PLACED = "PLACED";
  private static final String RELEASED = "RELEASED";
  private static final Type TEXT = Types.StringType.get();

  static final Schema SCHEMA =
      new Schema(
          required(1, "entry", Types.LongType.get(), "Counts the rows from 1"),
          required(2, "hold_name", TEXT, "No two holds that stand have one name"),
          required(3, "step", TEXT, "PLACED or RELEASED"),
          required(4, "recorded_at", Types.TimestampType.withZone(), "When the step was taken"),
          required(5, "recorded_by", TEXT, "Who took the step, as they gave it"),
          required(6, "reason", TEXT, "Why"),
          optional(7, "first_day", Types.DateType.get(), "The first trading date held, or null"),
          optional(8, "last_day", Types.DateType.get(), "The last trading date held, or null"),
          required(
              9,
              "snapshots",
              Types.MapType.ofRequired(10, 11, TEXT, Types.LongType.get()),
              "The id of each table's held snapshot"));

  private HoldRows() {}

  /** The row for the last thing that happened to the hold. */
  static Record fill(Record row, List<Record> earlier, Hold hold) {
    Step step = Objects.requireNonNullElse(hold.released(), hold.placed());
    row.setField("entry", earlier.stream().mapToLong(HoldRows::entry).max().orElse(0) + 1);
    row.setField("hold_name", hold.name());
    row.setField("step", hold.stands() ? PLACED : RELEASED);
    row.setField("recorded_at", step.at().atOffset(ZoneOffset.UTC));
    row.setField("recorded_by", step.by());
    row.setField("reason", step.reason());
    row.setField("first_day", hold.days().first());
    row.setField("last_day", hold.days().last());
    row.setField("snapshots", hold.snapshots());
    return row;
  }

  /** Oldest first. */
  static List<Hold> holds(List<Record> rows) {
    List<Hold> holds = new ArrayList<>();
    Map<String, Integer> places = new HashMap<>();
    for (Record row : rows.stream().sorted(Comparator.comparingLong(HoldRows::entry)).toList()) {
      String name = (String) row.getField("hold_name");
      Step step =
          new Step(
              ((OffsetDateTime) row.getField("recorded_at")).toInstant(),
              (String) row.getField("recorded_by"),
              (String) row.getField("reason"));
      if (RELEASED.equals(row.getField("step"))) {
        Integer place = places.remove(name);
        if (place != null) {
          Hold hold = holds.get(place);
          holds.set(place, new Hold(name, hold.snapshots(), hold.days(), hold.placed(), step));
        }
      } else {
        Map<String, Long> snapshots = new HashMap<>();
        ((Map<?, ?>) row.getField("snapshots"))
            .forEach((table, id) -> snapshots.put(table.toString(), (Long) id));
        Days days =
            new Days((LocalDate) row.getField("first_day"), (LocalDate) row.getField("last_day"));
        places.put(name, holds.size());
        holds.add(new Hold(name, snapshots, days, step, null));
      }
    }

    return List.copyOf(holds);
  }

  private static long entry(Record row) {
    return (Long) row.getField("entry");
  }
}
