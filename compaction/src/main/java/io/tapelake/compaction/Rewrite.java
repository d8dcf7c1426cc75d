package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;

/**
 * One swap of a table's files for others with the same rows, planned from one snapshot.
 *
 * <p>The new files take that snapshot's sequence number, so an equality delete that is committed
 * meanwhile still reaches their rows. Any other change to the old files fails the commit.
 */
final class Rewrite {
  private static final int ATTEMPTS = 10;

  // Well below the least age at which files count as orphans.
  private static final Duration LONGEST = Duration.ofHours(24);

  private final Table table;
  private final Snapshot start;
  private final Clock clock;
  private final Instant began;

  /** Starts from the table as it was last refreshed, which must have a snapshot. */
  Rewrite(Table table, Clock clock) {
    this.table = table;
    this.start = table.currentSnapshot();
    this.clock = clock;
    this.began = clock.instant();
  }

  /** The files that may have such rows, with their deletes, in the order of their commits. */
  List<FileScanTask> files(Expression filter) {
    List<FileScanTask> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks =
        table
            .newScan()
            .useSnapshot(start.snapshotId())
            .filter(filter)
            .ignoreResiduals()
            .planFiles()) {
      tasks.forEach(files::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    files.sort(Comparator.comparing(task -> task.file().dataSequenceNumber()));
    return files;
  }

  /**
   * Checks the new files against the old, and commits. Once it has tried, no file may be deleted,
   * since a commit that seems to fail may land.
   *
   * @param spent delete files that apply to nothing but the old files
   * @return what was done, as a phrase
   */
  String commit(
      List<FileScanTask> old,
      List<DeleteFile> spent,
      List<Written> written,
      Map<String, String> summary) {
    List<DataFile> files = written.stream().flatMap(part -> part.files().stream()).toList();
    long rows = check(old, written, files);
    for (int attempt = 1; ; attempt++) {
      if (clock.instant().isAfter(began.plus(LONGEST))) {
        throw refusal("it has taken over a day, and its files may be removed as orphans");
      }

      RewriteFiles swap =
          table
              .newRewrite()
              .validateFromSnapshot(start.snapshotId())
              .dataSequenceNumber(start.sequenceNumber());
      old.forEach(task -> swap.deleteFile(task.file()));
      spent.forEach(swap::deleteFile);
      files.forEach(swap::addFile);
      summary.forEach(swap::set);
      try {
        swap.commit();
        return "%s to %s, %s checked"
            .formatted(
                Amounts.files(old.stream().map(FileScanTask::file).toList()),
                Amounts.files(files),
                Amounts.count(rows, "row"));
      } catch (ValidationException e) {
        throw refusal("another writer has changed its files meanwhile (" + e.getMessage() + ")");
      } catch (CommitFailedException e) {
        if (attempt == ATTEMPTS) {
          throw refusal("others' commits kept coming first");
        }
      }
    }
  }

  private long check(List<FileScanTask> old, List<Written> written, List<DataFile> files) {
    Tally read = new Tally();
    Tally stored = new Tally();
    for (Written part : written) {
      read.add(part.read());
      stored.add(part.stored());
    }

    long least =
        rows(old.stream().filter(task -> task.deletes().isEmpty()).map(FileScanTask::file));
    long most = rows(old.stream().map(FileScanTask::file));
    if (!read.matches(stored)
        || rows(files.stream()) != stored.rows()
        || read.rows() < least
        || read.rows() > most) {
      files.forEach(file -> table.io().deleteFile(file.location()));
      throw refusal(
          "the old files list %d rows and gave %s, but the new ones have %s"
              .formatted(most, read, stored));
    }

    return stored.rows();
  }

  private static long rows(Stream<DataFile> files) {
    return files.mapToLong(DataFile::recordCount).sum();
  }

  private TapelakeException refusal(String cause) {
    return new TapelakeException(
        "Cannot commit the rewrite of %s: %s. The table is unchanged."
            .formatted(table.name(), cause));
  }
}
