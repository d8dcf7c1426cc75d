package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the rows that pass some conditions, skipping by statistics. Not thread-safe. */
final class Scan {
  /** Takes a row. The cells are those of the scan's columns, in order. */
  interface Visitor {
    void row(Cells[] cells, int row);
  }

  private static final String TOPIC = Column.KAFKA_TOPIC.columnName();
  private static final String PARTITION = Column.KAFKA_PARTITION.columnName();
  private static final String OFFSET = Column.KAFKA_OFFSET.columnName();

  private final Texts texts;
  private final List<String> columns;
  private final Condition[] conditions;
  private final @Nullable KafkaLimit limit;
  private boolean isStopped;

  /** Conditions are tested in order, so the one that fewest rows pass should be first. */
  Scan(Texts texts, List<String> columns, List<Condition> conditions, @Nullable KafkaLimit limit) {
    this.texts = texts;
    this.columns = columns;
    this.conditions = conditions.toArray(new Condition[0]);
    this.limit = limit;
  }

  /** Whether the statistics prove that the limit leaves out none of the group's rows. */
  static boolean isWithin(@Nullable KafkaLimit limit, StoredFile file, RowGroup group) {
    if (limit == null) {
      return true;
    }

    byte[] topic = file.bounds(group, TOPIC).constant();
    Bounds partitions = file.bounds(group, PARTITION);
    Bounds offsets = file.bounds(group, OFFSET);
    if (topic == null || !partitions.isFull() || !offsets.isFull()) {
      return false;
    }

    String name = new String(topic, StandardCharsets.UTF_8);
    return LongStream.rangeClosed(partitions.min(), partitions.max())
        .allMatch(partition -> offsets.max() < limit.progress().next(name, (int) partition));
  }

  boolean mayHold(StoredFile file, RowGroup group) {
    for (Condition condition : conditions) {
      if (!condition.mayHold(file.bounds(group, condition.column))) {
        return false;
      }
    }

    return true;
  }

  void read(StoredFile file, Visitor visitor) {
    for (RowGroup group : file.groups()) {
      read(file, group, visitor);
    }
  }

  /** Reads only up to the first row that passes. */
  boolean findsAny(StoredFile file) {
    read(file, (cells, row) -> this.isStopped = true);
    boolean found = isStopped;
    this.isStopped = false;
    return found;
  }

  void read(StoredFile file, RowGroup group, Visitor visitor) {
    if (isStopped || !mayHold(file, group)) {
      return;
    }

    try (SeekableInputStream in = file.open()) {
      Map<String, Cells> open = new HashMap<>();
      Function<String, Cells> cells =
          column ->
              open.computeIfAbsent(column, name -> new Cells(group, file.field(name), in, texts));
      Visitor wanted = visitor;
      if (limit != null && !isWithin(limit, file, group)) {
        wanted = limited(limit, cells, wanted);
      }

      if (file.hasDeletes()) {
        wanted = undeleted(file.deleted(), group.firstRow(), wanted);
      }

      readPages(
          group.rows(),
          Arrays.stream(conditions).map(each -> cells.apply(each.column)).toArray(Cells[]::new),
          columns.stream().map(cells).toArray(Cells[]::new),
          wanted);
    } catch (IOException | UncheckedIOException | NotFoundException e) {
      throw StoredFile.unreadable(file.data(), e);
    }
  }

  private void readPages(int rows, Cells[] tested, Cells[] given, Visitor visitor) {
    for (int row = 0; row < rows && !isStopped; ) {
      int end = rows;
      boolean mayHold = true;
      for (int i = 0; i < tested.length && mayHold; i++) {
        mayHold = conditions[i].mayHold(tested[i].bounds(row));
        end = mayHold ? Math.min(end, tested[i].pageEnd(row)) : tested[i].pageEnd(row);
      }

      if (mayHold) {
        readRows(row, end, tested, given, visitor);
      }

      row = end;
    }
  }

  private void readRows(int from, int end, Cells[] tested, Cells[] given, Visitor visitor) {
    for (int row = from; row < end; row++) {
      int passed = 0;
      while (passed < tested.length && conditions[passed].holds(tested[passed].get(row))) {
        passed++;
      }

      if (passed == tested.length) {
        visitor.row(given, row);
      }
    }
  }

  private Visitor limited(KafkaLimit reach, Function<String, Cells> cells, Visitor visitor) {
    Cells topics = cells.apply(TOPIC);
    Cells partitions = cells.apply(PARTITION);
    Cells offsets = cells.apply(OFFSET);
    return (given, row) -> {
      String topic = texts.stringOrNull(topics.get(row));
      long partition = partitions.get(row);
      long offset = offsets.get(row);
      if (partition == Cells.NULL
          || offset == Cells.NULL
          || reach.pinned().includes(topic, (int) partition, offset)) {
        visitor.row(given, row);
      }
    };
  }

  private static Visitor undeleted(LongPredicate deleted, long firstRow, Visitor visitor) {
    return (given, row) -> {
      if (!deleted.test(firstRow + row)) {
        visitor.row(given, row);
      }
    };
  }
}
