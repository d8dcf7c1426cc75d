package io.tapelake.maintenance;

import io.tapelake.events.Column;
import io.tapelake.tables.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a table has gained from Kafka since a place, found from its current snapshot alone.
 *
 * <p>Sequence numbers leave out the manifests and files that were there before, however many years
 * they hold. Offsets leave out the rows that a rewrite has merely moved. Deletes are not applied.
 */
final class NewRows {
  private static final String TOPIC = Column.KAFKA_TOPIC.columnName();
  private static final String PARTITION = Column.KAFKA_PARTITION.columnName();
  private static final String OFFSET = Column.KAFKA_OFFSET.columnName();

  private final Table table;
  private final Progress progress;
  private final long seenSequence;
  private final Map<String, List<Long>> seen;
  private final Expression mayBeNew;

  /** All rows are new if there is no place, or it is one in an earlier table of this name. */
  NewRows(Table table, Unchecked.@Nullable Place since) {
    this.table = table;
    this.progress = Progress.of(table);
    boolean isKnown = since != null && since.uuid().equals(table.uuid().toString());
    this.seenSequence = since != null && isKnown ? since.sequence() : -1;
    this.seen = since != null && isKnown ? offsets(since.offsets()) : Map.of();
    this.mayBeNew = mayBeNew();
  }

  /** Where the next look starts. */
  Unchecked.Place place() {
    Snapshot current = table.currentSnapshot();
    return new Unchecked.Place(
        table.uuid().toString(),
        current == null ? 0 : current.sequenceNumber(),
        progress.toString());
  }

  /** The files that may hold some, with their statistics. */
  List<DataFile> files() {
    List<DataFile> files = new ArrayList<>();
    Snapshot current = table.currentSnapshot();
    if (current == null || mayBeNew.op() == Expression.Operation.FALSE) {
      return files;
    }

    for (ManifestFile manifest : current.dataManifests(table.io())) {
      if (manifest.sequenceNumber() > seenSequence) {
        try (CloseableIterable<DataFile> listed =
            ManifestFiles.read(manifest, table.io(), table.specs()).filterRows(mayBeNew)) {
          for (DataFile file : listed) {
            Long sequence = file.fileSequenceNumber();
            if (sequence == null || sequence > seenSequence) {
              files.add(file);
            }
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }

    return files;
  }

  /** Gives a file's new rows: at least those that match the filter, which skips row groups. */
  void read(DataFile file, List<Column> columns, Expression filter, Consumer<Record> rows) {
    List<String> names = new ArrayList<>(List.of(TOPIC, PARTITION, OFFSET));
    columns.forEach(column -> names.add(column.columnName()));
    Schema schema = table.schema().select(names);
    try (CloseableIterable<Record> records =
        Parquet.read(table.io().newInputFile(file))
            .project(schema)
            .filter(Expressions.and(mayBeNew, filter))
            .createReaderFunc(stored -> GenericParquetReaders.buildReader(schema, stored))
            .reuseContainers()
            .build()) {
      for (Record row : records) {
        if (row.getField(TOPIC) instanceof String topic
            && row.getField(PARTITION) instanceof Integer partition
            && row.getField(OFFSET) instanceof Long offset
            && offset >= seen(topic, partition)) {
          rows.accept(row);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Expression mayBeNew() {
    Expression any = Expressions.alwaysFalse();
    for (Map.Entry<String, List<Long>> topic : offsets(progress.toString()).entrySet()) {
      long least = Long.MAX_VALUE;
      for (int partition = 0; partition < topic.getValue().size(); partition++) {
        long from = seen(topic.getKey(), partition);
        least = from < topic.getValue().get(partition) ? Math.min(least, from) : least;
      }

      if (least < Long.MAX_VALUE) {
        any =
            Expressions.or(
                any,
                Expressions.and(
                    Expressions.equal(TOPIC, topic.getKey()),
                    Expressions.greaterThanOrEqual(OFFSET, least)));
      }
    }

    return any;
  }

  private long seen(String topic, int partition) {
    List<Long> next = seen.getOrDefault(topic, List.of());
    return partition >= 0 && partition < next.size() ? next.get(partition) : 0;
  }

  private static Map<String, List<Long>> offsets(String stored) {
    Map<String, List<Long>> topics = new HashMap<>();
    JsonUtil.parse(stored, json -> json)
        .properties()
        .forEach(
            topic -> topics.put(topic.getKey(), JsonUtil.getLongList("next", topic.getValue())));
    return topics;
  }
}
