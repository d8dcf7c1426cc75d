package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Commits that continue exactly where a table ends, or fail.
 *
 * <p>After any failure, the caller drops what it had and reads Kafka again from {@link
 * Progress#of}. It deletes no files, since a commit whose reply was lost may still have landed.
 */
public final class GuardedCommits {
  private GuardedCommits() {}

  /**
   * Adds files that hold all rows of the ranges, in one snapshot that records where they end.
   *
   * @throws TapelakeException if the table does not end where the ranges start, or a file is past
   *     the {@link FileAge} limit
   */
  public static void append(Table table, List<DataFile> files, List<OffsetRange> ranges) {
    append(table, files, ranges, Set.of());
  }

  /**
   * The same, where columns may be dropped meanwhile.
   *
   * @param filledColumns as {@link BatchWriter#filledColumns} gave them
   * @throws TapelakeException also if one of those has been dropped, which would hide its values
   */
  public static void append(
      Table table, List<DataFile> files, List<OffsetRange> ranges, Set<Integer> filledColumns) {
    table.refresh();
    Transaction transaction = table.newTransaction();
    Progress before = Progress.of(table);
    String after = before.after(ranges).toString();

    // Iceberg retries a commit that lost a race on top of the winner, so the check has to be redone
    // on each try. The winner may be an earlier incarnation of the caller, with the same rows.
    AppendFiles append =
        transaction
            .newAppend()
            .set(Progress.OFFSETS, after)
            .validateWith(
                ancestors -> {
                  requireColumns(transaction.table(), filledColumns);
                  FileAge.require(table, files);
                  Map<String, String> properties = transaction.table().properties();
                  return Progress.committed(ancestors, properties)
                      .pastQuiet(properties)
                      .equals(before);
                });
    files.forEach(append::appendFile);
    try {
      append.commit();
      long sequence = transaction.table().currentSnapshot().sequenceNumber();
      transaction
          .updateProperties()
          .set(Progress.OFFSETS, after)
          .set(Progress.OFFSETS_SEQUENCE, Long.toString(sequence))
          .commit();
      transaction.commitTransaction();
    } catch (ValidationException e) {
      throw new TapelakeException(
          "Cannot commit to " + table.name() + ": another writer has moved it on.", e);
    }
  }

  /**
   * Records, without a snapshot, that the ranges hold no rows. Otherwise Kafka's deleting them
   * would look like a loss.
   */
  public static void skip(Table table, List<OffsetRange> ranges) {
    table.refresh();
    Progress committed =
        Progress.committed(SnapshotUtil.currentAncestors(table), table.properties());

    // This is a fact about Kafka, so it stays true whoever else commits and needs no guard.
    table
        .updateProperties()
        .set(Progress.QUIET_FROM, committed.toString())
        .set(Progress.QUIET_TO, committed.pastQuiet(table.properties()).after(ranges).toString())
        .commit();
  }

  private static void requireColumns(Table table, Set<Integer> fieldIds) {
    if (fieldIds.stream().anyMatch(id -> table.schema().findField(id) == null)) {
      throw new TapelakeException(
          "Cannot commit to "
              + table.name()
              + ": a column was dropped while rows were being written to it. Nothing is"
              + " lost; the rows will be read again.");
    }
  }
}
