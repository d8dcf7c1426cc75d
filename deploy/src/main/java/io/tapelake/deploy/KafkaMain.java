package io.tapelake.deploy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** The Kafka process: one node that is both broker and controller. */
final class KafkaMain {
  private KafkaMain() {}

  public static void main(String[] args) {
    ServerMain.run(args, KafkaMain::serve);
  }

  private static void serve(Home home, Settings settings) throws Exception {
    Path data = home.data().resolve(Service.KAFKA.id());
    if (!Files.exists(data)) {
      format(data);
    }

    // Kafka splits the setting at commas, which the home's path may hold.
    Path link = Files.createSymbolicLink(Path.of("data"), data);
    KafkaRaftServer server =
        new KafkaRaftServer(new KafkaConfig(config(settings, link)), Time.SYSTEM);
    server.startup();
    Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
    server.awaitShutdown();
  }

  /** Formats beside the folder, so that being killed leaves no half-made one. */
  private static void format(Path data) throws Exception {
    Path draft = data.resolveSibling("kafka.new");
    Disk.delete(draft);
    new Formatter()
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setDirectories(List.of(draft.toString()))
        .setMetadataLogDirectory(draft.toString())
        .setControllerListenerName("CONTROLLER")
        .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
        .run();
    Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
  }

  private static Map<String, String> config(Settings settings, Path data) {
    String broker = settings.address(Service.KAFKA);
    String controller = Settings.LOOPBACK + ":" + settings.port(Key.CONTROLLER_PORT);
    Map<String, String> config = new HashMap<>();
    config.put("process.roles", "broker,controller");
    config.put("node.id", "1");
    config.put("log.dirs", data.toString());
    config.put("listeners", "PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
    config.put("controller.listener.names", "CONTROLLER");
    config.put("controller.quorum.voters", "1@" + controller);
    config.put("auto.create.topics.enable", "false");
    config.put("message.max.bytes", Integer.toString(8 << 20));
    // With no replica, only the disk keeps an acknowledged record through a power cut.
    config.put("log.flush.interval.messages", "1");
    // A dead publisher's open transaction holds back every reader until it is aborted.
    config.put("transaction.abort.timed.out.transaction.cleanup.interval.ms", "1000");
    // A feed's next transaction begins while the last one ends, and would wait 20 ms for that.
    config.put("add.partitions.to.txn.retry.backoff.ms", "2");
    config.put("log.cleaner.dedupe.buffer.size", Integer.toString(16 << 20));
    config.put("group.initial.rebalance.delay.ms", "0");
    config.put("offsets.topic.replication.factor", "1");
    config.put("offsets.topic.num.partitions", "1");
    config.put("transaction.state.log.replication.factor", "1");
    config.put("transaction.state.log.min.isr", "1");
    config.put("transaction.state.log.num.partitions", "1");
    config.put("share.coordinator.state.topic.replication.factor", "1");
    config.put("share.coordinator.state.topic.min.isr", "1");
    config.put("share.coordinator.state.topic.num.partitions", "1");
    config.putAll(KafkaSignIn.server(settings));
    return config;
  }
}
