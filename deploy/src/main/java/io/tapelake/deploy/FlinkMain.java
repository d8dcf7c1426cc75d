package io.tapelake.deploy;

import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Flink process: a mini cluster, with its web UI, that runs each {@link Job}. */
final class FlinkMain {
  private static final Logger LOG = LoggerFactory.getLogger(FlinkMain.class);

  private FlinkMain() {}

  public static void main(String[] args) {
    ServerMain.run(args, FlinkMain::serve);
  }

  private static void serve(Home home, Settings settings) throws Exception {
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(config(settings))
                .setCommonBindAddress(Settings.LOOPBACK)
                .setNumTaskManagers(1)
                // One more for the derive job.
                .setNumSlotsPerTaskManager(
                    settings.archiveParallelism() + settings.live().parallelism() + 1)
                .build());
    cluster.start();

    JobGraph archive = graph(Job.ARCHIVE, home, settings);
    awaitTopicsAndTables(settings);
    new Thread(() -> submit(cluster, Job.DERIVE, home, settings)).start();
    new Thread(() -> submit(cluster, Job.LIVE, home, settings)).start();
    cluster.executeJobBlocking(archive);
    throw new IllegalStateException("The archive job has ended");
  }

  // Whatever becomes of such a job shows in `status`, and must not end the archiving.
  private static void submit(MiniCluster cluster, Job job, Home home, Settings settings) {
    try {
      cluster.submitJob(graph(job, home, settings)).join();
    } catch (RuntimeException e) {
      LOG.error("Cannot start the {}", job.title(), e);
    }
  }

  private static JobGraph graph(Job job, Home home, Settings settings) {
    Configuration config = config(settings).set(PipelineOptions.NAME, job.flinkName());
    if (job == Job.LIVE) {
      LiveCheckpoints.configure(home, config);
    }

    StreamExecutionEnvironment environment = new StreamExecutionEnvironment(config);
    job.addTo(environment, home, settings, null);
    return environment.getStreamGraph().getJobGraph();
  }

  /** All servers start at once, and the jobs would fail until {@code up} has created these. */
  private static void awaitTopicsAndTables(Settings settings) throws InterruptedException {
    String lastCause = "";
    while (true) {
      try {
        requireTopicsAndTables(settings);
        return;
      } catch (RuntimeException e) {
        if (!e.toString().equals(lastCause)) {
          lastCause = e.toString();
          LOG.info("Waiting to start the jobs: {}", e.getMessage());
        }

        Thread.sleep(500);
      }
    }
  }

  private static void requireTopicsAndTables(Settings settings) {
    if (settings.isLocal(Service.KAFKA) && !Probes.accepts(settings.port(Key.KAFKA_PORT))) {
      throw new TapelakeException("Cannot reach Kafka yet.");
    }

    try (Lake lake = Lake.open(settings.catalog());
        Admin admin = settings.kafka().admin()) {
      Topics.describe(settings.kafka(), admin);
      for (EventTable table : EventTable.values()) {
        lake.table(table);
      }
    }
  }

  private static Configuration config(Settings settings) {
    int port = settings.port(Key.FLINK_PORT);
    return Job.restartForEver(new Configuration())
        .set(RestOptions.ADDRESS, Settings.LOOPBACK)
        .set(RestOptions.BIND_ADDRESS, Settings.LOOPBACK)
        .set(RestOptions.PORT, port)
        .set(RestOptions.BIND_PORT, Integer.toString(port))
        .set(JobManagerOptions.ADDRESS, Settings.LOOPBACK)
        .set(JobManagerOptions.BIND_HOST, Settings.LOOPBACK)
        .set(TaskManagerOptions.HOST, Settings.LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, Settings.LOOPBACK)
        // Relative, as Flink splits the setting at commas and colons.
        .set(CoreOptions.TMP_DIRS, "tmp")
        .set(WebOptions.SUBMIT_ENABLE, false)
        .set(WebOptions.CANCEL_ENABLE, false)
        .set(WebOptions.RESCALE_ENABLE, false)
        .set(PipelineOptions.GENERIC_TYPES, false);
  }
}
