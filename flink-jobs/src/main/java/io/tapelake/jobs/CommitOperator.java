package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.Messages.Written;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.kafka.clients.admin.Admin;

/**
 * Commits all writers' files when a checkpoint's barrier arrives. It need not wait for the
 * checkpoint to complete, because nothing is ever restored from one.
 */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class CommitOperator extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<byte[], Void> {

  private static final long QUIET_INTERVAL_NANOS = Duration.ofMinutes(10).toNanos();

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private transient Admin admin;
  private transient Lake lake;
  private transient Map<EventTable, Pending> pending;

  CommitOperator(KafkaSettings kafka, CatalogSettings catalog) {
    this.kafka = kafka;
    this.catalog = catalog;
  }

  @Override
  public void open() {
    Leftovers.endWithJob(getRuntimeContext());
    this.pending = new EnumMap<>(EventTable.class);
    this.admin = kafka.admin();
    this.lake = Lake.open(catalog);
  }

  @Override
  public void processElement(StreamRecord<byte[]> element)
      throws IOException, ClassNotFoundException {
    Written written = Written.from(element.getValue());
    Pending table = pending.computeIfAbsent(written.table(), key -> new Pending(lake.table(key)));
    table.files.addAll(written.files());
    table.filledColumns.addAll(written.filledColumns());
    written.ranges().forEach(table.ranges::add);
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    pending.values().forEach(Pending::commit);
  }

  @Override
  public void close() throws Exception {
    IOUtils.closeAll(admin, lake, super::close);
  }

  private final class Pending {
    final List<DataFile> files = new ArrayList<>();
    final Set<Integer> filledColumns = new HashSet<>();
    final PendingRanges ranges = new PendingRanges();

    private final Table table;
    private long nextSkipNanos = System.nanoTime();

    Pending(Table table) {
      this.table = table;
    }

    void commit() {
      if (!files.isEmpty()) {
        GuardedCommits.append(table, files, takeRanges(), filledColumns);
        files.clear();
        filledColumns.clear();
        this.nextSkipNanos = System.nanoTime();
      } else if (!ranges.isEmpty() && System.nanoTime() - nextSkipNanos >= 0) {
        // Heartbeats alone must not rewrite the table's metadata at every checkpoint.
        GuardedCommits.skip(table, takeRanges());
        this.nextSkipNanos = System.nanoTime() + QUIET_INTERVAL_NANOS;
      }
    }

    // Only an id that is unchanged after the reading shows which topic the rows came from.
    private List<OffsetRange> takeRanges() {
      List<OffsetRange> taken = ranges.take();
      TopicIds topics = new TopicIds(kafka, admin);
      taken.forEach(range -> topics.requireUnchanged(range.topic(), range.topicId()));
      return taken;
    }
  }
}
