package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.ChildFlink;
import io.tapelake.jobs.ArchiveJob;
import java.util.concurrent.CompletableFuture;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** A mini cluster for the archive job or a stock job. */
final class FlinkEngine implements Engine {
  private final Contender contender;
  private final MiniCluster cluster;
  private JobID job = new JobID();
  private CompletableFuture<Void> end = new CompletableFuture<>();

  FlinkEngine(Contender contender, int slots) throws Exception {
    this.contender = contender;
    this.cluster = ChildFlink.start(slots);
  }

  @Override
  public void start(Setup setup) throws Exception {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(ChildFlink.config());
    if (contender == Contender.ARCHIVE) {
      new ArchiveJob(setup.kafka(), setup.catalog(), setup.commitInterval(), setup.parallelism())
          .addTo(environment);
    } else {
      StockJob.addTo(environment, contender, setup);
    }

    JobGraph graph = environment.getStreamGraph().getJobGraph();
    this.job = graph.getJobID();
    this.end = ChildFlink.submit(cluster, graph);
    while (!isRunning(cluster.getArchivedExecutionGraph(job).get())) {
      Thread.sleep(100);
    }
  }

  @Override
  public void stop() throws Exception {
    cluster.cancelJob(job).get();
    end.get();
  }

  private static boolean isRunning(AccessExecutionGraph graph) {
    return !graph.getAllVertices().isEmpty()
        && StreamSupport.stream(graph.getAllExecutionVertices().spliterator(), false)
            .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
  }
}
