package io.tapelake.jobs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;
import org.awaitility.Awaitility;

/** A Flink mini cluster on loopback. */
final class TestCluster {
  private static final String LOOPBACK = "127.0.0.1";

  private final MiniCluster cluster;
  private final List<JobID> jobs = new ArrayList<>();
  private int taskManager;

  TestCluster() throws Exception {
    Configuration config = new Configuration();
    config.set(RestOptions.BIND_ADDRESS, LOOPBACK);
    config.set(RestOptions.ADDRESS, LOOPBACK);
    config.set(RestOptions.BIND_PORT, "0");
    config.set(JobManagerOptions.BIND_HOST, LOOPBACK);
    config.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
    config.set(TaskManagerOptions.HOST, LOOPBACK);
    this.cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setNumSlotsPerTaskManager(4)
                .build());
    cluster.start();
  }

  JobID start(Consumer<StreamExecutionEnvironment> job, Configuration config) throws Exception {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(config);
    job.accept(environment);
    JobGraph graph = environment.getStreamGraph().getJobGraph();
    config
        .getOptional(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID)
        .map(JobID::fromHexString)
        .ifPresent(graph::setJobID);
    cluster.submitJob(graph).get();
    jobs.add(graph.getJobID());
    return graph.getJobID();
  }

  /** Waits until every task of the job runs, and has been restarted at least this often. */
  void awaitRunning(JobID job, int restarts) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              List<AccessExecutionVertex> tasks = new ArrayList<>();
              cluster.getExecutionGraph(job).get().getAllExecutionVertices().forEach(tasks::add);
              return !tasks.isEmpty()
                  && tasks.stream()
                      .allMatch(
                          task ->
                              task.getExecutionState() == ExecutionState.RUNNING
                                  && task.getCurrentExecutionAttempt().getAttemptNumber()
                                      >= restarts);
            });
  }

  /** Returns once the job has committed all that it had read. */
  void checkpoint(JobID job) throws Exception {
    cluster.triggerCheckpoint(job).get();
  }

  String savepoint(JobID job, String folder) throws Exception {
    return cluster.triggerSavepoint(job, folder, false, SavepointFormatType.CANONICAL).get();
  }

  void replaceTaskManager() throws Exception {
    cluster.terminateTaskManager(taskManager++).get();
    cluster.startTaskManager();
  }

  boolean hasRestarted(JobID job) throws Exception {
    return cluster.getExecutionGraph(job).get().getStatusTimestamp(JobStatus.RESTARTING) > 0;
  }

  boolean hasEnded(JobID job) throws Exception {
    return cluster.getJobStatus(job).get().isGloballyTerminalState();
  }

  /** Waits for the job to fail, and returns why it did. */
  String failure(JobID job) throws Exception {
    return ExceptionUtils.stringifyException(
        cluster
            .requestJobResult(job)
            .get(1, TimeUnit.MINUTES)
            .getSerializedThrowable()
            .orElseThrow());
  }

  void cancelJobs() throws Exception {
    for (JobID job : jobs) {
      if (!hasEnded(job)) {
        cluster.cancelJob(job).get();
      }

      cluster.requestJobResult(job).get();
    }

    jobs.clear();
  }

  void close() throws Exception {
    cluster.close();
  }
}
