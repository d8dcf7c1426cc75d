package io.tapelake.jobs;

import io.tapelake.events.TapelakeException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A Flink cluster inside this process, on loopback, for one batch job. */
public final class LocalBatch {
  private static final String LOOPBACK = "127.0.0.1";

  // More would need more than the network and sort memory that a local cluster has.
  private static final int MOST_TASKS = 8;

  private LocalBatch() {}

  /** The cluster starts with the job and ends with it. A failed task is not tried again. */
  public static StreamExecutionEnvironment environment(int parallelism, Configuration more) {
    NativeMemory.release();
    Configuration config =
        BatchCluster.batch(more)
            .set(RestOptions.ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_ADDRESS, LOOPBACK)
            .set(RestOptions.BIND_PORT, "0")
            .set(JobManagerOptions.BIND_HOST, LOOPBACK)
            .set(TaskManagerOptions.HOST, LOOPBACK)
            .set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    return StreamExecutionEnvironment.createLocalEnvironment(
        Math.min(parallelism, MOST_TASKS), config);
  }

  /** Names the cause that Flink has wrapped. The action follows "Cannot". */
  public static TapelakeException failure(String action, Exception thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null && !(cause instanceof TapelakeException)) {
      cause = cause.getCause();
    }

    return cause instanceof TapelakeException
        ? new TapelakeException(String.valueOf(cause.getMessage()), thrown)
        : new TapelakeException("Cannot " + action + ": " + cause, thrown);
  }
}
