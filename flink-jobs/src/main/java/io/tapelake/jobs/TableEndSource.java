package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.Messages.Fetched;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;

/**
 * Reads Kafka from where the tables end. Flink's own Kafka source resumes from its checkpoint,
 * which a commit can be ahead of or behind. Here each reader finds its own partitions and offsets,
 * so there are no splits and there is nothing to restore.
 */
final class TableEndSource extends SplitlessSource<Fetched> {
  private final KafkaSettings kafka;
  private final CatalogSettings catalog;

  TableEndSource(KafkaSettings kafka, CatalogSettings catalog) {
    this.kafka = kafka;
    this.catalog = catalog;
  }

  @Override
  public SourceReader<Fetched, SourceSplit> createReader(SourceReaderContext context) {
    Leftovers.endWithJob(context);
    return new TableEndReader(
        Fetcher.open(kafka, catalog, context.getIndexOfSubtask(), context.currentParallelism()));
  }
}
