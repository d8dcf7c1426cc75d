package io.tapelake.queries.day;

import io.tapelake.events.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The columns of a derived table or a report, each declared once with how it is worked out. */
public final class Shape<T> {
  public static final Type TEXT = Types.StringType.get();
  public static final Type LONG = Types.LongType.get();
  public static final Type DATE = Types.DateType.get();
  public static final Type TIME = Types.TimestampType.withZone();
  public static final Type PRICE = Types.DecimalType.of(Decimals.PRECISION, Decimals.SCALE);
  public static final Type AMOUNT = Types.DecimalType.of(38, Decimals.SCALE);
  public static final Type TEXTS = Types.ListType.ofRequired(0, TEXT);

  private final List<NestedField> fields = new ArrayList<>();
  private final List<Function<T, @Nullable Object>> values = new ArrayList<>();

  public Shape<T> add(
      String name, Type type, String description, Function<T, @Nullable Object> value) {
    fields.add(NestedField.optional(fields.size(), name, type, description));
    values.add(value);
    return this;
  }

  /** Takes the time in nanoseconds, or {@link Order#NEVER}, as {@code ts} and {@code ts_ns}. */
  public Shape<T> addTime(String description, ToLongFunction<T> time) {
    add("ts", TIME, description + ", to the microsecond", row -> micros(time.applyAsLong(row)));
    return add("ts_ns", LONG, description, row -> known(time.applyAsLong(row)));
  }

  public List<NestedField> fields() {
    return fields;
  }

  public List<String> names() {
    return fields.stream().map(NestedField::name).toList();
  }

  /** A decimal is rounded to its column's scale, and is null if it is too large for the column. */
  public @Nullable Object value(T row, int column) {
    Object value = values.get(column).apply(row);
    if (value instanceof BigDecimal number
        && fields.get(column).type() instanceof Types.DecimalType type) {
      BigDecimal rounded = number.setScale(type.scale(), RoundingMode.HALF_EVEN);
      return rounded.precision() <= type.precision() ? rounded : null;
    }

    return value;
  }

  /** Fills a record by name, so that it may have other columns too. */
  public Record fill(Record record, T row) {
    for (int column = 0; column < fields.size(); column++) {
      record.setField(fields.get(column).name(), value(row, column));
    }

    return record;
  }

  public static @Nullable Long known(long tsNs) {
    return tsNs == Order.NEVER ? null : tsNs;
  }

  private static @Nullable OffsetDateTime micros(long tsNs) {
    return tsNs == Order.NEVER
        ? null
        : Instant.ofEpochSecond(0, tsNs).truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
  }
}
