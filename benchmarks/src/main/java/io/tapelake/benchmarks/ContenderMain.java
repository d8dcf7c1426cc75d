package io.tapelake.benchmarks;

import io.tapelake.jobs.ArchiveJob;
import java.io.EOFException;
import java.io.ObjectInputStream;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * One contender's Flink cluster. On standard input, a {@link Setup} starts a job and {@link #STOP}
 * ends it. The process ends with its input, so it cannot outlive the benchmark.
 */
final class ContenderMain {
  static final String STOP = "stop";

  /** The reply to {@link #STOP}, which the two figures of {@link HeapPeak} follow. */
  static final String STOPPED = "stopped ";

  private ContenderMain() {}

  public static void main(String[] arguments) {
    try {
      serve(Contender.valueOf(arguments[0]), new ObjectInputStream(System.in));
    } catch (EOFException e) {
      System.exit(0);
    } catch (Exception | LinkageError e) {
      ChildFlink.fail(e);
    }
  }

  private static void serve(Contender contender, ObjectInputStream requests) throws Exception {
    HeapPeak heap = HeapPeak.watch();
    Setup setup = (Setup) requests.readObject();
    MiniCluster cluster = ChildFlink.start(setup.parallelism());
    while (true) {
      JobGraph job = job(contender, setup);
      CompletableFuture<Void> end = ChildFlink.submit(cluster, job);
      requests.readObject();
      cluster.cancelJob(job.getJobID()).get();
      end.get();
      System.out.println(STOPPED + heap.beforeCollection() + " " + heap.afterCollection());
      setup = (Setup) requests.readObject();
    }
  }

  private static JobGraph job(Contender contender, Setup setup) {
    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(ChildFlink.config());
    if (contender == Contender.ARCHIVE) {
      new ArchiveJob(setup.kafka(), setup.catalog(), setup.commitInterval(), setup.parallelism())
          .addTo(environment);
    } else {
      StockJob.addTo(environment, contender, setup);
    }

    return environment.getStreamGraph().getJobGraph();
  }
}
