package io.tapelake.health;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** What is needed of a row of {@code receipts}. An unknown sequence number is negative. */
record Receipt(
    String channel,
    @Nullable LocalDate day,
    String input,
    Instant published,
    long first,
    long last,
    long messages,
    long duplicates,
    long deadLetters,
    long events,
    long missing) {
  static final List<Column> COLUMNS =
      List.of(
          Column.CHANNEL,
          Column.TRADING_DATE,
          Column.INPUT,
          Column.PUBLISH_NS,
          Column.FIRST_SEQUENCE,
          Column.LAST_SEQUENCE,
          Column.MESSAGES,
          Column.DUPLICATES,
          Column.DEAD_LETTERS,
          Column.EVENTS,
          Column.MISSING);

  static Receipt of(Record row) {
    Function<Column, @Nullable Object> values = column -> row.getField(column.columnName());
    return of(
        Objects.toString(values.apply(Column.CHANNEL), ""),
        (LocalDate) values.apply(Column.TRADING_DATE),
        Objects.toString(values.apply(Column.INPUT), ""),
        Instant.EPOCH.plusNanos(number(values, Column.PUBLISH_NS, 0)),
        values);
  }

  static Receipt of(Event row, String channel, Instant published) {
    return of(
        channel,
        row.has(Column.TRADING_DATE) ? LocalDate.ofEpochDay(row.number(Column.TRADING_DATE)) : null,
        Objects.toString(row.string(Column.INPUT), ""),
        published,
        column -> row.has(column) ? Long.valueOf(row.number(column)) : null);
  }

  private static Receipt of(
      String channel,
      @Nullable LocalDate day,
      String input,
      Instant published,
      Function<Column, @Nullable Object> numbers) {
    return new Receipt(
        channel,
        day,
        input,
        published,
        number(numbers, Column.FIRST_SEQUENCE, -1),
        number(numbers, Column.LAST_SEQUENCE, -1),
        number(numbers, Column.MESSAGES, 0),
        number(numbers, Column.DUPLICATES, 0),
        number(numbers, Column.DEAD_LETTERS, 0),
        number(numbers, Column.EVENTS, 0),
        number(numbers, Column.MISSING, 0));
  }

  private static long number(
      Function<Column, @Nullable Object> numbers, Column column, long fallback) {
    return numbers.apply(column) instanceof Long number ? number : fallback;
  }
}
