package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.Messages.Fetched;
import java.util.List;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads Kafka from where the tables end. Flink's own Kafka source resumes from its checkpoint,
 * which a commit can be ahead of or behind. Here each reader finds its own partitions and offsets,
 * so there are no splits and there is nothing to restore.
 */
final class TableEndSource implements Source<Fetched, SourceSplit, String> {
  private final KafkaSettings kafka;
  private final CatalogSettings catalog;

  TableEndSource(KafkaSettings kafka, CatalogSettings catalog) {
    this.kafka = kafka;
    this.catalog = catalog;
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Fetched, SourceSplit> createReader(SourceReaderContext context) {
    return new TableEndReader(
        Fetcher.open(kafka, catalog, context.getIndexOfSubtask(), context.currentParallelism()));
  }

  @Override
  public SplitEnumerator<SourceSplit, String> createEnumerator(
      SplitEnumeratorContext<SourceSplit> context) {
    return new NoSplits();
  }

  @Override
  public SplitEnumerator<SourceSplit, String> restoreEnumerator(
      SplitEnumeratorContext<SourceSplit> context, String checkpoint) {
    return new NoSplits();
  }

  @Override
  public SimpleVersionedSerializer<SourceSplit> getSplitSerializer() {
    return new Constant<>(() -> "");
  }

  @Override
  public SimpleVersionedSerializer<String> getEnumeratorCheckpointSerializer() {
    return new Constant<>("");
  }

  private record Constant<T>(T value) implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T unused) {
      return new byte[0];
    }

    @Override
    public T deserialize(int version, byte[] serialized) {
      return value;
    }
  }

  private static final class NoSplits implements SplitEnumerator<SourceSplit, String> {
    @Override
    public void start() {}

    @Override
    public void handleSplitRequest(int subtask, @Nullable String host) {}

    @Override
    public void addSplitsBack(List<SourceSplit> splits, int subtask) {}

    @Override
    public void addReader(int subtask) {}

    @Override
    public String snapshotState(long checkpointId) {
      return "";
    }

    @Override
    public void close() {}
  }
}
