package io.tapelake.jobs;

import io.tapelake.catalog.CatalogSettings;
import java.time.Duration;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/**
 * Keeps what follows from other tables current: {@code executions}, {@code commits} and the records
 * of each table's location. It needs one slot, and no Kafka.
 *
 * <p>The job keeps no Flink state, and a second copy of it does no harm. Its tasks are not
 * connected, so Flink restarts only the one that failed.
 */
public final class DeriveJob {
  public static final String NAME = "tapelake-derive";

  private static final Duration RESTART_DELAY = Duration.ofSeconds(3);

  private final CatalogSettings catalog;

  public DeriveJob(CatalogSettings catalog) {
    this.catalog = catalog;
  }

  /** Adds the job's operators, and has them restarted for ever. */
  public void addTo(StreamExecutionEnvironment environment) {
    environment.configure(
        new Configuration()
            .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, Integer.MAX_VALUE)
            .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, RESTART_DELAY));
    for (Chore chore : Chore.values()) {
      environment
          .fromSource(
              new ChoreSource(chore, catalog),
              WatermarkStrategy.noWatermarks(),
              chore.title(),
              Types.VOID)
          .uid(chore.uid())
          .setParallelism(1)
          .sinkTo(new DiscardingSink<>())
          .name("End")
          .uid(chore.uid() + "-end")
          .setParallelism(1);
    }
  }
}
