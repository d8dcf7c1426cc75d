package io.tapelake.queries.book;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * How far a day's checkpoints hold for one view of {@code market_data}. It rests on a proof that
 * the view has the very rows that they were made from, up to some instant, and on nothing else.
 *
 * @param beforeNs no row before this instant differs
 * @param added the view's other files, if it has all that the checkpoints were made from
 */
record Trust(long beforeNs, @Nullable List<StoredFile> added) {
  static final Trust NONE = new Trust(Long.MIN_VALUE, null);

  static Trust of(Stamp stamp, StoredDay day, Table table, Snapshot view, Books books) {
    Trust trust = byFiles(stamp, day);
    if (trust == null) {
      trust = byHistory(stamp, day, table, view, books);
    }

    KafkaLimit limit = day.limit();
    if (limit != null && trust.beforeNs > Long.MIN_VALUE) {
      for (StoredFile file : day.files()) {
        for (RowGroup group : file.groups()) {
          if (!Scan.isWithin(limit, file, group)) {
            trust = new Trust(Math.min(trust.beforeNs, file.bounds(group, Replay.TS).min()), null);
          }
        }
      }
    }

    return trust;
  }

  /** Files never change, so the same files with the same deletes have the same rows. */
  private static @Nullable Trust byFiles(Stamp stamp, StoredDay day) {
    List<String> old = new ArrayList<>();
    List<StoredFile> added = new ArrayList<>();
    long beforeNs = Long.MAX_VALUE;
    for (StoredFile file : day.files()) {
      Long sequence = file.data().fileSequenceNumber();
      if (sequence == null || sequence <= stamp.sequenceNumber()) {
        old.add(file.identity());
      } else {
        added.add(file);
        beforeNs = Math.min(beforeNs, firstNs(file.data(), file.field(Replay.TS)));
      }
    }

    return Stamp.digest(old.stream()) == stamp.digest() ? new Trust(beforeNs, added) : null;
  }

  /** Every commit between the two snapshots must still be there, and only append or rewrite. */
  private static Trust byHistory(
      Stamp stamp, StoredDay day, Table table, Snapshot view, Books books) {
    Snapshot source = table.snapshot(stamp.snapshotId());
    if (source == null) {
      return NONE;
    }

    boolean isViewLater = view.sequenceNumber() > source.sequenceNumber();
    long oldest = (isViewLater ? source : view).snapshotId();
    List<Snapshot> appends = new ArrayList<>();
    for (Snapshot step = isViewLater ? view : source; step.snapshotId() != oldest; ) {
      Snapshot parent = step.parentId() == null ? null : table.snapshot(step.parentId());
      boolean isAppend = DataOperations.APPEND.equals(step.operation());
      if (parent == null || !(isAppend || DataOperations.REPLACE.equals(step.operation()))) {
        return NONE;
      } else if (isAppend) {
        appends.add(step);
      }

      step = parent;
    }

    NestedField dates = StoredFile.field(table, Replay.DATE);
    long date = day.day().date().toEpochDay();
    long beforeNs = Long.MAX_VALUE;
    for (Snapshot append : appends) {
      for (DataFile file : books.appended(table, append)) {
        if (StoredFile.bound(file.lowerBounds(), dates, date) <= date
            && StoredFile.bound(file.upperBounds(), dates, date) >= date) {
          beforeNs = Math.min(beforeNs, firstNs(file, StoredFile.field(table, Replay.TS)));
        }
      }
    }

    return new Trust(beforeNs, null);
  }

  // A file with no bound has only rows without a time, or no statistics.
  private static long firstNs(DataFile file, NestedField times) {
    return StoredFile.bound(file.lowerBounds(), times, Long.MIN_VALUE);
  }
}
