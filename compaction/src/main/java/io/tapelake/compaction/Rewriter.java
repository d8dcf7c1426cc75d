package io.tapelake.compaction;

import io.tapelake.tables.StoredRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;

/** The three rewrites of one table. Each plans afresh from the table as it is when called. */
final class Rewriter {
  // Above this, looking for the partitions that late rows touch would save little.
  private static final long FEW_LATE_ROWS = 1_000_000;

  private final Table table;
  private final CompactionSettings settings;
  private final RewriteJob job;
  private final Clock clock;

  Rewriter(Table table, CompactionSettings settings, RewriteJob job, Clock clock) {
    this.table = table;
    this.settings = settings;
    this.job = job;
    this.clock = clock;
  }

  /** Sorts a UTC day into buckets. If it was settled before, only those with late rows change. */
  String settle(LocalDate day, int buckets, boolean isHourly) {
    SettledLayout usual = SettledLayout.ensure(table, buckets, isHourly);
    Rewrite rewrite = begin();
    List<FileScanTask> late = new ArrayList<>();
    List<FileScanTask> settled = new ArrayList<>();
    for (FileScanTask task : rewrite.files(SettledLayout.rowsOf(day, day))) {
      if (task.file().format() == FileFormat.PARQUET
          && day.equals(SettledLayout.dayOf(task.file(), task.spec()))) {
        (SettledLayout.of(task.spec()).isPresent() ? settled : late).add(task);
      }
    }

    if (late.isEmpty()) {
      return "already settled";
    }

    RewriteTarget target = RewriteTarget.of(table, settings);
    SettledLayout layout = usual;
    // A day keeps its number of buckets, so that a late row does not move all of it.
    if (settled.stream().map(task -> task.file().specId()).distinct().count() == 1) {
      layout = SettledLayout.of(settled.get(0).spec()).orElseThrow();
      keepTouched(target, layout, late, settled);
    }

    List<FileScanTask> old = Stream.concat(settled.stream(), late.stream()).toList();
    Map<String, String> entries =
        Map.of(Summaries.REWRITE, Summaries.SETTLE, Summaries.SETTLED_DAY, day.toString());
    return rewrite.commit(old, List.of(), job.sort(target, layout, old), entries);
  }

  /** Joins each group of files, as far as the table still has them. */
  String pack(List<List<DataFile>> groups, Expression bounds) {
    Rewrite rewrite = begin();
    Map<String, FileScanTask> live = new HashMap<>();
    rewrite.files(bounds).forEach(task -> live.put(task.file().location(), task));
    List<List<FileScanTask>> work = new ArrayList<>();
    for (List<DataFile> group : groups) {
      work.add(
          group.stream().map(file -> live.get(file.location())).filter(Objects::nonNull).toList());
    }

    work.removeIf(group -> group.size() < 2);
    return work.isEmpty() ? "already packed" : join(rewrite, work, List.of(), Summaries.PACK);
  }

  /** Copies the files that deletes take rows from, and drops every delete file. */
  String fold() {
    Rewrite rewrite = begin();
    List<DeleteFile> deletes = deleteFiles(table);
    if (deletes.isEmpty()) {
      return "already folded";
    }

    // Bounds make a delete seem to apply to many files that have none of its rows.
    List<List<FileScanTask>> work =
        rewrite.files(Expressions.alwaysTrue()).stream()
            .filter(task -> !task.deletes().isEmpty() && losesRows(task))
            .map(List::of)
            .toList();
    return "%s dropped, %s"
        .formatted(
            Amounts.count(deletes.size(), "delete file"),
            join(rewrite, work, deletes, Summaries.FOLD));
  }

  static List<DeleteFile> deleteFiles(Table table) {
    List<DeleteFile> files = new ArrayList<>();
    for (ManifestFile manifest : table.currentSnapshot().deleteManifests(table.io())) {
      try (ManifestReader<DeleteFile> reader =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        reader.forEach(file -> files.add(file.copyWithoutStats()));
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read " + manifest.path() + ": " + e.getMessage(), e);
      }
    }

    return files;
  }

  private Rewrite begin() {
    RewriteTarget.emptyScratch(settings);
    table.refresh();
    return new Rewrite(table, clock);
  }

  private String join(
      Rewrite rewrite, List<List<FileScanTask>> groups, List<DeleteFile> spent, String kind) {
    List<Written> written = job.join(RewriteTarget.of(table, settings), groups);
    return rewrite.commit(
        groups.stream().flatMap(List::stream).toList(),
        spent,
        written,
        Map.of(Summaries.REWRITE, kind));
  }

  private boolean losesRows(FileScanTask task) {
    long rows = 0;
    try (CloseableIterable<Record> records =
        StoredRows.records(table, task, new Schema(MetadataColumns.ROW_POSITION))) {
      for (Record unused : records) {
        rows++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + task.file().location(), e);
    }

    return rows != task.file().recordCount();
  }

  private static void keepTouched(
      RewriteTarget target,
      SettledLayout layout,
      List<FileScanTask> late,
      List<FileScanTask> settled) {
    if (late.stream().mapToLong(task -> task.file().recordCount()).sum() > FEW_LATE_ROWS) {
      return;
    }

    RowShape shape = new RowShape(target.schema());
    SortKeys keys = new SortKeys(shape, layout);
    LiveRows reader = target.newReader(shape);
    RowBytes key = new RowBytes(64);
    Set<Long> touched = new HashSet<>();
    for (FileScanTask task : late) {
      reader.read(
          task,
          (row, starts) -> {
            key.clear();
            keys.addKey(row, starts, key);
            touched.add(SortKeys.place(key.array(), 0));
          });
    }

    settled.removeIf(task -> !touched.contains(layout.place(task.file())));
  }
}
