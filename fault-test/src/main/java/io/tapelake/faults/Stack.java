package io.tapelake.faults;

import io.tapelake.deploy.AllTables;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Lake;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.spi.ToolProvider;

/**
 * The broker, the catalog, Flink and {@code tapelake listen}, in a folder of the test's own. Flink
 * reaches the catalog through the proxy and the store through {@link FaultyFileIO}.
 */
final class Stack implements Closeable {
  private static final String SHARDS = "4";

  final Server broker;
  final Server catalog;
  final Server flink;
  final Server decoder;
  final Server maintain;
  final CatalogProxy proxy;
  final StoreSwitch store;

  private final Path root;
  private final Path direct;
  private final String secret = UUID.randomUUID().toString();
  private final List<Integer> ports = freePorts();

  /** Starts only the proxy. */
  Stack(Path root) throws IOException {
    this.root = root;
    this.direct = root.resolve("home");
    Path proxied = root.resolve("flink-home");
    for (Path folder : List.of(direct, proxied, drop(), root.resolve("run"))) {
      Files.createDirectories(folder);
    }

    String jars = classPath();
    String home = direct.toString();
    this.broker = new Server("broker", root, jars, "io.tapelake.deploy.KafkaMain", home);
    this.catalog = new Server("catalog", root, jars, "io.tapelake.deploy.CatalogMain", home);
    this.flink = new Server("flink", root, jars, "io.tapelake.deploy.FlinkMain", proxied + "");
    this.decoder =
        new Server("decoder", root, jars, "io.tapelake.cli.Main", "listen", "--home", home);
    this.maintain =
        new Server(
            "maintain",
            root,
            jars,
            "io.tapelake.cli.Main",
            "maintain",
            "--home",
            maintainHome() + "");
    this.store = new StoreSwitch(root.resolve("run").resolve("store"));
    write(direct, settings());

    Map<String, String> client = new HashMap<>(catalogClient());
    this.proxy = new CatalogProxy(URI.create(client.getOrDefault("uri", "")));
    client.replaceAll((key, value) -> proxy.redirect(value));
    client.put("io-impl", FaultyFileIO.class.getName());
    client.put(FaultyFileIO.SWITCH, store.path().toString());
    Map<String, String> settings = settings();
    client.forEach((key, value) -> settings.put("catalog.client." + key, value));
    write(proxied, settings);
    Runtime.getRuntime().addShutdownHook(new Thread(this::endProcesses));
  }

  List<Server> servers() {
    return List.of(broker, catalog, flink, decoder);
  }

  Path maintainHome() {
    return root.resolve("maintain-home");
  }

  String flinkAddress() {
    return "http://127.0.0.1:" + ports.get(3);
  }

  /** The settings by which another home uses these servers. */
  Map<String, String> asOutsideServers() {
    Map<String, String> settings = new HashMap<>();
    catalogClient().forEach((key, value) -> settings.put("catalog.client." + key, value));
    settings.put("kafka.client.bootstrap.servers", "127.0.0.1:" + ports.get(0));
    settings.put("kafka.shards", SHARDS);
    settings.put("flink.url", flinkAddress());
    return settings;
  }

  Path drop() {
    return root.resolve("drop");
  }

  URI httpFeed() {
    return URI.create("http://127.0.0.1:" + ports.get(4));
  }

  String token() {
    return secret;
  }

  /** How to reach the catalog without the proxy. */
  Map<String, String> catalogClient() {
    return Home.at(direct).settings().catalog().properties();
  }

  /** Does what {@code up} does, which would insist on Trino. False if it is too soon. */
  boolean createTablesAndTopics() {
    Settings settings = Home.at(direct).settings();
    Lake connected;
    try {
      connected = Lake.open(settings.catalog());
    } catch (TapelakeException e) {
      return false;
    }

    try (Lake lake = connected) {
      AllTables.create(lake);
    }

    Topics.create(settings.kafka(), Duration.ofDays(7));
    return true;
  }

  /** Fails if a process has ended by itself. */
  void watch() throws IOException {
    List.of(broker, catalog, flink).forEach(Server::requireAlive);
    // It refuses to start while the catalog is away.
    decoder.restartIfEndedBefore("Listening.");
  }

  @Override
  public void close() {
    endProcesses();
    proxy.close();
  }

  private void endProcesses() {
    maintain.close();
    servers().forEach(Server::close);
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    List<String> keys =
        List.of("kafka.port", "kafka.controller-port", "catalog.port", "flink.port");
    for (int i = 0; i < keys.size(); i++) {
      settings.put(keys.get(i), ports.get(i).toString());
    }

    settings.put("catalog.tapelake-secret", secret);
    settings.put("catalog.trino-secret", secret);
    settings.put("kafka.shards", SHARDS);
    settings.put("archive.commit-interval", "1s");
    settings.put("feed.api.type", "http");
    settings.put("feed.api.address", httpFeed().getAuthority());
    settings.put("feed.api.token", secret);
    settings.put("feed.drop.type", "folder");
    settings.put("feed.drop.path", drop().toString());
    settings.put("feed.drop.poll-seconds", "1");
    return settings;
  }

  static void write(Path home, Map<String, String> settings) throws IOException {
    Properties properties = new Properties();
    settings.forEach(properties::setProperty);
    try (Writer file = Files.newBufferedWriter(home.resolve("tapelake.properties"))) {
      properties.store(file, null);
    }
  }

  /** This JVM's own, with folders packed: classes can be shared between lives only from jars. */
  private String classPath() {
    List<String> jars = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path path = Path.of(entry).toAbsolutePath();
      if (Files.isRegularFile(path)) {
        jars.add(path.toString());
      } else if (!entry.isEmpty() && Files.isDirectory(path)) {
        String jar = root.resolve("run").resolve(jars.size() + ".jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.err, System.err, "c0Mf", jar, "-C", path.toString(), ".") != 0) {
          throw new TapelakeException("Cannot pack " + path + " into " + jar + ".");
        }

        jars.add(jar);
      }
    }

    return String.join(File.pathSeparator, jars);
  }

  /** Above those of homes, and below those that a client could take while a server is dead. */
  private static List<Integer> freePorts() {
    return ThreadLocalRandom.current()
        .ints(1000, 30_000, 32_768)
        .distinct()
        .filter(Stack::isFree)
        .limit(5)
        .boxed()
        .toList();
  }

  private static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return socket.isBound();
    } catch (IOException e) {
      return false;
    }
  }
}
