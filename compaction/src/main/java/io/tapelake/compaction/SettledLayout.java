package io.tapelake.compaction;

import io.tapelake.events.Column;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.Tasks;
import org.jspecify.annotations.Nullable;

/**
 * A partition spec of settled rows: buckets of {@code symbol}, by the day or hour of {@code ts}.
 */
record SettledLayout(PartitionSpec spec, int buckets, boolean isHourly) implements Serializable {
  static final int NO_BUCKET = -1;

  private static final Pattern BUCKET = Pattern.compile("bucket\\[([0-9]+)]");
  private static final String SYMBOL = Column.SYMBOL.columnName();
  private static final String TS = Column.TS.columnName();
  private static final int HOURS = 24;
  private static final int SPEC_RETRIES = 10;

  static Optional<SettledLayout> of(PartitionSpec spec) {
    int buckets = 0;
    int time = timeField(spec);
    for (PartitionField field : spec.fields()) {
      Matcher bucket = BUCKET.matcher(field.transform().toString());
      if (bucket.matches() && SYMBOL.equals(spec.schema().findColumnName(field.sourceId()))) {
        buckets = Integer.parseInt(bucket.group(1));
      }
    }

    return buckets == 0 || time < 0 || spec.fields().size() != 2
        ? Optional.empty()
        : Optional.of(new SettledLayout(spec, buckets, isHour(spec.fields().get(time))));
  }

  /** Adds the spec if the table lacks it. Streaming writers keep theirs, which has no buckets. */
  static SettledLayout ensure(Table table, int buckets, boolean isHourly) {
    // Iceberg itself does not retry a change of spec that lost a race.
    Tasks.range(1)
        .retry(SPEC_RETRIES)
        .exponentialBackoff(10, 1000, 60_000, 2)
        .onlyRetryOn(CommitFailedException.class)
        .run(unused -> addIfMissing(table, buckets, isHourly));
    return find(table, buckets, isHourly).orElseThrow();
  }

  /** The UTC day of a file's rows. It is null if they have no time, or the spec does not tell. */
  static @Nullable LocalDate dayOf(DataFile file, PartitionSpec spec) {
    int time = timeField(spec);
    Integer value = time < 0 ? null : file.partition().get(time, Integer.class);
    if (value == null) {
      return null;
    }

    return LocalDate.ofEpochDay(
        isHour(spec.fields().get(time)) ? Math.floorDiv(value, HOURS) : value);
  }

  /** True of the rows of these UTC days. */
  static Expression rowsOf(LocalDate first, LocalDate last) {
    return Expressions.and(
        Expressions.greaterThanOrEqual(TS, TimeUnit.DAYS.toMicros(first.toEpochDay())),
        Expressions.lessThan(TS, TimeUnit.DAYS.toMicros(last.toEpochDay() + 1)));
  }

  /** A partition as one number: its day or hour, and then its bucket. */
  long place(long micros, int bucket) {
    long unit = isHourly ? TimeUnit.HOURS.toMicros(1) : TimeUnit.DAYS.toMicros(1);
    return placeOf(Math.floorDiv(micros, unit), bucket);
  }

  /** The file must be of this spec, and have a time. */
  long place(DataFile file) {
    int time = timeField(spec);
    Integer bucket = file.partition().get(1 - time, Integer.class);
    return placeOf(file.partition().get(time, Integer.class), bucket == null ? NO_BUCKET : bucket);
  }

  PartitionData partition(long place) {
    int time = timeField(spec);
    int bucket = Math.floorMod(place, buckets + 1) - 1;
    PartitionData partition = new PartitionData(spec.partitionType());
    partition.set(time, Math.toIntExact(Math.floorDiv(place, buckets + 1)));
    if (bucket != NO_BUCKET) {
      partition.set(1 - time, bucket);
    }

    return partition;
  }

  private long placeOf(long time, int bucket) {
    return time * (buckets + 1) + bucket + 1;
  }

  private static void addIfMissing(Table table, int buckets, boolean isHourly) {
    table.refresh();
    if (find(table, buckets, isHourly).isEmpty()) {
      UpdatePartitionSpec update = table.updateSpec().addNonDefaultSpec();
      table.spec().fields().forEach(field -> update.removeField(field.name()));
      update
          .addField(Expressions.bucket(SYMBOL, buckets))
          .addField(isHourly ? Expressions.hour(TS) : Expressions.day(TS))
          .commit();
    }
  }

  private static Optional<SettledLayout> find(Table table, int buckets, boolean isHourly) {
    return table.specs().values().stream()
        .flatMap(spec -> of(spec).stream())
        .filter(layout -> layout.buckets == buckets && layout.isHourly == isHourly)
        .findFirst();
  }

  private static int timeField(PartitionSpec spec) {
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      if (TS.equals(spec.schema().findColumnName(field.sourceId()))
          && (isHour(field) || field.transform().toString().equals("day"))) {
        return i;
      }
    }

    return -1;
  }

  private static boolean isHour(PartitionField field) {
    return field.transform().toString().equals("hour");
  }
}
