package io.tapelake.benchmarks;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.jobs.live.LiveJob;
import io.tapelake.jobs.live.LiveSettings;
import java.io.EOFException;
import java.io.ObjectInputStream;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The live job's JVM. Its argument is where checkpoints go. It reads the job's three settings, and
 * answers each later request with the size of a new checkpoint. It ends with its input.
 */
final class LiveMain {
  static final String STATE = "state ";

  private LiveMain() {}

  public static void main(String[] arguments) {
    try {
      serve(arguments[0], new ObjectInputStream(System.in));
    } catch (EOFException e) {
      System.exit(0);
    } catch (Exception | LinkageError e) {
      ChildFlink.fail(e);
    }
  }

  private static void serve(String checkpoints, ObjectInputStream requests) throws Exception {
    KafkaSettings kafka = (KafkaSettings) requests.readObject();
    CatalogSettings catalog = (CatalogSettings) requests.readObject();
    LiveSettings live = (LiveSettings) requests.readObject();
    StreamExecutionEnvironment environment =
        new StreamExecutionEnvironment(
            ChildFlink.config().set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, checkpoints));
    new LiveJob(kafka, catalog, live).addTo(environment);
    JobGraph job = environment.getStreamGraph().getJobGraph();

    MiniCluster cluster = ChildFlink.start(live.parallelism());
    CompletableFuture<Void> end = ChildFlink.submit(cluster, job);
    while (!isRunning(cluster, job.getJobID())) {
      Thread.sleep(100);
    }

    while (!end.isDone()) {
      requests.readObject();
      System.out.println(STATE + checkpointBytes(cluster, job.getJobID()));
    }
  }

  private static boolean isRunning(MiniCluster cluster, JobID job) throws Exception {
    boolean any = false;
    for (AccessExecutionVertex task :
        cluster.getExecutionGraph(job).get().getAllExecutionVertices()) {
      if (task.getExecutionState() != ExecutionState.RUNNING) {
        return false;
      }

      any = true;
    }

    return any;
  }

  private static long checkpointBytes(MiniCluster cluster, JobID job) throws Exception {
    long id = cluster.triggerCheckpoint(job, CheckpointType.CONFIGURED).get();

    // The statistics follow the checkpoint by a moment.
    while (true) {
      CompletedCheckpointStats latest =
          Objects.requireNonNull(cluster.getExecutionGraph(job).get().getCheckpointStatsSnapshot())
              .getHistory()
              .getLatestCompletedCheckpoint();
      if (latest != null && latest.getCheckpointId() >= id) {
        return latest.getStateSize();
      }

      Thread.sleep(100);
    }
  }
}
