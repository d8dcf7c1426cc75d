package io.tapelake.queries.changes;

import io.tapelake.queries.asof.PinnedTable;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Compares two commits row by row, leaving out the files that are alike in both. It holds hashes,
 * and of a large comparison only a slice at a time. A fill's old row comes before its new one.
 */
final class Difference {
  private static final long ROWS_PER_SLICE = 2_000_000;

  private record Side(PinnedTable table, List<FileScanTask> files) {}

  private final Side earlier;
  private final Side later;
  private final @Nullable String keyColumn;
  private final Schema schema;
  private final List<String> columns;
  private final MessageDigest digest = RowValues.newDigest();

  /** Rows with one value in the key column, if there is one, are versions of each other. */
  Difference(PinnedTable earlier, PinnedTable later, @Nullable String keyColumn) {
    List<FileScanTask> old = earlier.files(Expressions.alwaysTrue());
    List<FileScanTask> fresh = later.files(Expressions.alwaysTrue());
    Set<Set<String>> alike = identities(old);
    alike.retainAll(identities(fresh));
    alike.removeAll(identities(earlier.filesToTest()));
    alike.removeAll(identities(later.filesToTest()));
    old.removeIf(file -> alike.contains(identity(file)));
    fresh.removeIf(file -> alike.contains(identity(file)));
    this.earlier = new Side(earlier, old);
    this.later = new Side(later, fresh);
    this.keyColumn = keyColumn;
    this.schema = later.table().schema();
    this.columns = schema.columns().stream().map(NestedField::name).toList();
  }

  void list(BiConsumer<Change, Record> out) {
    list(out, ROWS_PER_SLICE);
  }

  void list(BiConsumer<Change, Record> out, long rowsPerSlice) {
    if (earlier.files().isEmpty() && earlier.table().restored().isEmpty()) {
      read(later, row -> out.accept(Change.INSERT, row));
      return;
    }

    long slices = 1 + Math.max(count(earlier), count(later)) / rowsPerSlice;
    for (long slice = 0; slice < slices; slice++) {
      listSlice(slice, slices, out);
    }
  }

  private void listSlice(long slice, long slices, BiConsumer<Change, Record> out) {
    // Above zero for rows that went, and below it for those that came.
    Map<UUID, Integer> balance = new HashMap<>();
    Set<Object> newKeys = new HashSet<>();
    Set<Object> updatedKeys = new HashSet<>();
    read(earlier, slice, slices, (hash, row) -> add(balance, hash, 1));
    read(
        later,
        slice,
        slices,
        (hash, row) -> {
          if (add(balance, hash, -1) < 0 && keyColumn != null) {
            newKeys.add(row.getField(keyColumn));
          }
        });

    if (balance.values().stream().anyMatch(count -> count > 0)) {
      read(
          earlier,
          slice,
          slices,
          (hash, row) -> {
            if (balance.getOrDefault(hash, 0) > 0) {
              add(balance, hash, -1);
              boolean isUpdate = newKeys.contains(key(row)) && updatedKeys.add(key(row));
              out.accept(isUpdate ? Change.UPDATE_BEFORE : Change.DELETE, row);
            }
          });
    }

    if (!balance.isEmpty()) {
      read(
          later,
          slice,
          slices,
          (hash, row) -> {
            if (balance.containsKey(hash)) {
              add(balance, hash, 1);
              out.accept(updatedKeys.remove(key(row)) ? Change.UPDATE_AFTER : Change.INSERT, row);
            }
          });
    }
  }

  private Object key(Record row) {
    return keyColumn == null ? "" : row.getField(keyColumn);
  }

  private void read(Side side, long slice, long slices, BiConsumer<UUID, Record> rows) {
    read(
        side,
        row -> {
          UUID hash = RowValues.hash(digest, row, columns);
          if (Math.floorMod((keyColumn == null ? hash : key(row)).hashCode(), slices) == slice) {
            rows.accept(hash, row);
          }
        });
  }

  private void read(Side side, Consumer<Record> rows) {
    side.files().forEach(file -> side.table().forEach(file, schema, rows));
    side.table().restored().forEach(rows);
  }

  private static int add(Map<UUID, Integer> balance, UUID hash, int step) {
    Integer sum = balance.merge(hash, step, (a, b) -> a + b == 0 ? null : a + b);
    return sum == null ? 0 : sum;
  }

  private static long count(Side side) {
    return side.files().stream().mapToLong(file -> file.file().recordCount()).sum();
  }

  private static Set<Set<String>> identities(List<FileScanTask> files) {
    return files.stream().map(Difference::identity).collect(Collectors.toCollection(HashSet::new));
  }

  private static Set<String> identity(FileScanTask file) {
    Set<String> locations = new HashSet<>(Set.of(file.file().location()));
    file.deletes().forEach(delete -> locations.add(delete.location()));
    return locations;
  }
}
