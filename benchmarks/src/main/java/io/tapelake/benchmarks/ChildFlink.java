package io.tapelake.benchmarks;

import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.clusterframework.ApplicationStatus;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Flink on loopback inside a {@link ChildJvm}, which ends if a job fails. */
public final class ChildFlink {
  private static final String LOOPBACK = "127.0.0.1";

  private ChildFlink() {}

  public static MiniCluster start(int slots) throws Exception {
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config())
                .setNumSlotsPerTaskManager(slots)
                .build());
    cluster.start();
    return cluster;
  }

  /** The result is complete once the job has been cancelled. */
  public static CompletableFuture<Void> submit(MiniCluster cluster, JobGraph job) throws Exception {
    cluster.submitJob(job).get();
    return cluster.requestJobResult(job.getJobID()).thenAccept(ChildFlink::requireCancelled);
  }

  public static Configuration config() {
    return new Configuration()
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, "0")
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.HOST, LOOPBACK)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
  }

  public static void fail(@Nullable Throwable cause) {
    LoggerFactory.getLogger(ChildFlink.class).error("Cannot go on with the job", cause);
    System.exit(1);
  }

  private static void requireCancelled(JobResult result) {
    if (result.getApplicationStatus() != ApplicationStatus.CANCELED) {
      fail(result.getSerializedThrowable().orElse(null));
    }
  }
}
