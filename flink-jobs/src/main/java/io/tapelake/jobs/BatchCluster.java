package io.tapelake.jobs;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Where a batch job runs. Its results come back to this process, which commits them. */
public enum BatchCluster {
  /** A cluster that starts with the job and ends with it. */
  IN_PROCESS,
  /** The cluster of the {@code flink run} that started this program. */
  OF_CLIENT;

  /**
   * A failed task is not tried again, as some of its results may have been collected already.
   *
   * @param local settings of a cluster in this process
   */
  public StreamExecutionEnvironment environment(int parallelism, Configuration local) {
    if (this == IN_PROCESS) {
      return LocalBatch.environment(parallelism, local);
    }

    return StreamExecutionEnvironment.getExecutionEnvironment(batch(new Configuration()))
        .setParallelism(parallelism);
  }

  static Configuration batch(Configuration more) {
    return new Configuration(more)
        .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }
}
