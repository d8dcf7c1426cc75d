package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchException;
import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.jobs.Messages.Fetched;
import io.tapelake.jobs.Messages.Written;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.IOUtils;
import org.apache.iceberg.Table;

/** Writes records to Parquet, and sends the files on just ahead of each checkpoint's barrier. */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class WriteOperator extends AbstractStreamOperator<byte[]>
    implements OneInputStreamOperator<Fetched, byte[]> {

  // Each topic has its own files, so that a backfill does not hold up live rows.
  private record Target(
      EventTable table, BatchWriter writer, PendingRanges ranges, Backlog backlog) {}

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private transient Lake lake;
  private transient Map<String, Target> targets;
  private transient UnreadableRecords unreadable;
  private transient Counter rows;

  WriteOperator(KafkaSettings kafka, CatalogSettings catalog) {
    this.kafka = kafka;
    this.catalog = catalog;
  }

  @Override
  public void open() {
    Leftovers.endWithJob(getRuntimeContext());
    this.targets = new LinkedHashMap<>();
    this.unreadable = new UnreadableRecords(kafka);
    this.rows = getMetricGroup().counter("rowsWritten");

    // A writer loads its tables often, and has no use for their history.
    Map<String, String> properties = new HashMap<>(catalog.properties());
    properties.put("snapshot-loading-mode", "refs");
    this.lake = Lake.open(new CatalogSettings(properties));
    for (EventTable table : EventTable.values()) {
      Table stored = lake.table(table);
      for (String topic : Topics.of(kafka, table)) {
        Backlog backlog = new Backlog(topic.endsWith(".bulk"));
        targets.put(
            topic, new Target(table, new BatchWriter(stored, table), new PendingRanges(), backlog));
      }
    }
  }

  @Override
  public void processElement(StreamRecord<Fetched> element) throws IOException {
    Fetched fetched = element.getValue();
    Target target = Objects.requireNonNull(targets.get(fetched.topic()));
    byte[] value = fetched.value();
    if (value != null) {
      write(target, fetched, value);
    }

    target.ranges().add(fetched.range());
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
    // First, so that no table moves past a record whose dead letter could still be lost.
    unreadable.commit();
    long now = System.currentTimeMillis();
    for (Target target : targets.values()) {
      if (!target.ranges().isEmpty() && target.backlog().tryCut(now)) {
        Set<Integer> filled = target.writer().filledColumns();
        Written written =
            new Written(target.table(), target.writer().finish(), target.ranges().take(), filled);
        output.collect(new StreamRecord<>(written.toBytes()));
      }
    }
  }

  @Override
  public void close() throws Exception {
    if (targets != null) {
      targets.values().forEach(target -> IOUtils.closeQuietly(target.writer()));
    }

    IOUtils.closeAll(unreadable, lake, super::close);
  }

  private void write(Target target, Fetched fetched, byte[] value) throws IOException {
    BatchWriter writer = target.writer();
    long offset = fetched.to() - 1;
    Batch batch;
    try {
      batch = Batch.parse(fetched.table(), value, fetched.topic(), fetched.partition(), offset);
    } catch (BatchException.NewerContract e) {
      throw new TapelakeException(
          "Cannot archive " + place(fetched) + ": " + e.getMessage() + ". Upgrade the job.", e);
    } catch (BatchException e) {
      unreadable.add(fetched, "Cannot read " + place(fetched) + ": " + e.getMessage() + ".", value);
      return;
    }

    // As late as can be, so that a column added while a feed was quiet gets the very next row.
    if (batch.rowCount() > 0 && writer.isIdle() && batch.table().has(Column.EXTRA)) {
      writer.follow(lake.table(batch.table()));
    }

    if (batch.rowCount() > 0) {
      long published = batch.column(Column.PUBLISH_NS).value(0) / 1_000_000;
      target.backlog().arrived(System.currentTimeMillis(), published);
    }

    writer.write(batch);
    rows.inc(batch.rowCount());
  }

  private static String place(Fetched fetched) {
    return "offset " + (fetched.to() - 1) + " of " + fetched.topic() + "-" + fetched.partition();
  }
}
