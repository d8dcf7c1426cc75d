package io.tapelake.jobs.live;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Runs the detectors and measures over the live topics.
 *
 * <p>Offsets and detector state are in Flink's checkpoints. Output does not wait for one: after a
 * failover the same events raise the same alerts, and the alert log passes over those it has. With
 * no state, the job starts from the oldest records that Kafka holds.
 */
public final class LiveJob {
  public static final String NAME = "tapelake-live";

  // Fixed, because keyed state cannot be restored under another.
  private static final int KEY_GROUPS = 1024;
  private static final long FLUSH_MILLIS = 2;

  private final KafkaSettings kafka;
  private final CatalogSettings catalog;
  private final LiveSettings settings;

  public LiveJob(KafkaSettings kafka, CatalogSettings catalog, LiveSettings settings) {
    this.kafka = kafka;
    this.catalog = catalog;
    this.settings = settings;
  }

  /** Adds the job's operators. Restarts and checkpoint storage are the caller's. */
  public void addTo(StreamExecutionEnvironment environment) {
    Configuration config = new Configuration();
    config.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, settings.checkpointInterval());
    config.set(CheckpointingOptions.ENABLE_UNALIGNED, false);
    config.set(PipelineOptions.GENERIC_TYPES, false);
    config.set(PipelineOptions.OBJECT_REUSE, true);
    environment.configure(config);
    environment.setBufferTimeout(FLUSH_MILLIS);

    int parallelism = Math.min(settings.parallelism(), kafka.shards());
    environment
        .fromSource(
            new ShardSource(kafka),
            WatermarkStrategy.noWatermarks(),
            "Read live topics",
            Types.POJO(ShardRecord.class))
        .uid("live-read")
        .setParallelism(parallelism)
        .keyBy(ShardRecord::shard, Types.INT)
        .transform("Detect", Types.VOID, new DetectOperator(kafka, catalog, settings))
        .uid("live-detect")
        .setParallelism(parallelism)
        .setMaxParallelism(KEY_GROUPS)
        .sinkTo(new DiscardingSink<>())
        .name("End")
        .uid("live-end")
        .setParallelism(parallelism);
  }
}
