package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Copies every row from Kafka to its Iceberg table, exactly once.
 *
 * <p>The job keeps no Flink state. Checkpoints only say when to commit, and each start or failover
 * reads from the offsets that the tables record. So an old savepoint, another parallelism or a
 * second copy of the job can neither lose nor double a row.
 */
public final class ArchiveJob {
  public static final String NAME = "tapelake-archive";

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private final Duration commitInterval;
  private final int parallelism;

  public ArchiveJob(
      KafkaSettings kafka, CatalogSettings catalog, Duration commitInterval, int parallelism) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.commitInterval = commitInterval;
    // A subtask beyond the last shard would have nothing to read.
    this.parallelism = Math.min(parallelism, kafka.shards());
  }

  /** Adds the job's operators, and the settings that they rely on. Restarts are the caller's. */
  public void addTo(StreamExecutionEnvironment environment) {
    Configuration config = new Configuration();
    config.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, commitInterval);
    config.set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE);
    // An unaligned checkpoint would store files in flight, and offer them again after a failover.
    config.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    config.set(PipelineOptions.GENERIC_TYPES, false);
    config.set(PipelineOptions.OBJECT_REUSE, true);
    environment.configure(config);

    // The one committer joins all tasks into one failover region: if any fails, all start afresh.
    environment
        .fromSource(
            new TableEndSource(kafka, catalog),
            WatermarkStrategy.noWatermarks(),
            "Read Kafka",
            Types.POJO(Messages.Fetched.class))
        .uid("archive-read")
        .setParallelism(parallelism)
        .transform("Write Parquet", Messages.WRITTEN_TYPE, new WriteOperator(kafka, catalog))
        .uid("archive-write")
        .setParallelism(parallelism)
        .global()
        .transform("Commit to Iceberg", Types.VOID, new CommitOperator(kafka, catalog))
        .uid("archive-commit")
        .forceNonParallel()
        .sinkTo(new DiscardingSink<>())
        .name("End")
        .uid("archive-end")
        .setParallelism(1);
  }
}
