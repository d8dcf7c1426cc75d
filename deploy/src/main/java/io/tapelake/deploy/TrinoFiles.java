package io.tapelake.deploy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Lays out a Trino server in its working folder. */
final class TrinoFiles {
  private static final String CONNECTOR = "io.trino.plugin.iceberg.IcebergPlugin";
  private static final Map<String, String> CONNECTOR_KEYS_BY_CLIENT_KEY =
      Map.of(
          "uri", "iceberg.rest-catalog.uri",
          "prefix", "iceberg.rest-catalog.prefix",
          "warehouse", "iceberg.rest-catalog.warehouse",
          "credential", "iceberg.rest-catalog.oauth2.credential",
          "token", "iceberg.rest-catalog.oauth2.token",
          "scope", "iceberg.rest-catalog.oauth2.scope",
          "oauth2-server-uri", "iceberg.rest-catalog.oauth2.server-uri");

  private final List<Path> serverJars;
  private final List<Path> pluginJars;

  TrinoFiles(TrinoJars jars) {
    this.serverJars = jars.server();
    this.pluginJars = jars.connector();
  }

  Jvm write(Home home, Settings settings, Path jdk) {
    Path folder = home.run(Service.TRINO);
    Path plugin = folder.resolve("plugin/iceberg");
    List<Path> classPath = new ArrayList<>(serverJars);
    classPath.add(folder.resolve("main.jar"));
    Disk.createFolder(plugin);
    String mainClass = TrinoMain.class.getName().replace('.', '/') + ".class";
    try (InputStream main = TrinoMain.class.getResourceAsStream("/" + mainClass)) {
      TrinoPlugin.writeJar(
          folder.resolve("main.jar"),
          Map.of(mainClass, Objects.requireNonNull(main).readAllBytes()));
      // The published connector lacks this entry: Trino's own packaging adds it.
      TrinoPlugin.writeJar(
          plugin.resolve("services.jar"),
          Map.of(TrinoPlugin.SERVICE, CONNECTOR.getBytes(StandardCharsets.UTF_8)));
      for (int i = 0; i < pluginJars.size(); i++) {
        // The number keeps Maven's order, and parts jars of one name from different groups.
        Path jar = pluginJars.get(i);
        Files.createSymbolicLink(plugin.resolve("%03d-%s".formatted(i, jar.getFileName())), jar);
      }
    } catch (IOException e) {
      throw Disk.failure("lay out Trino in", folder, e);
    }

    Path keys = TrinoCertificate.privateFile(home, jdk);
    Disk.write(folder.resolve("etc/config.properties"), PropertiesText.of(server(settings, keys)));
    Disk.write(
        folder.resolve("etc/catalog/lake.properties"), PropertiesText.of(connector(settings)));
    writeAccess(home, settings, folder);

    List<String> options =
        List.of(
            "--add-modules=jdk.incubator.vector",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-XX:+UseG1GC",
            // Ten times the defaults, so that code run only at start-up is not optimized.
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:+EnableDynamicAgentLoading",
            "-Djdk.attach.allowAttachSelf=true",
            "-Dconfig=etc/config.properties");
    return new Jvm(Service.TRINO, jdk, options, classPath, TrinoMain.class);
  }

  static Map<String, String> connector(Settings settings) {
    Map<String, String> client =
        settings.catalog(Settings.CATALOG_CLIENT_TRINO, Key.TRINO_SECRET).properties();
    Map<String, String> config = new HashMap<>();
    config.put("connector.name", "iceberg");
    config.put("iceberg.catalog.type", "rest");
    // On a single node it also keeps small data files, so `evidence verify` would miss a change.
    config.put("iceberg.metadata-cache.enabled", "false");
    // SHOW STATS and EXPLAIN would give the ranges of hidden rows. The owner's sessions turn it on.
    config.put("iceberg.table-statistics-enabled", "false");
    CONNECTOR_KEYS_BY_CLIENT_KEY.forEach(
        (clientKey, connectorKey) -> {
          if (client.containsKey(clientKey)) {
            config.put(connectorKey, client.get(clientKey));
          }
        });
    if (client.containsKey("credential") || client.containsKey("token")) {
      config.put("iceberg.rest-catalog.security", "OAUTH2");
    }

    if (settings.isLocal(Service.CATALOG)) {
      config.put("fs.local.enabled", "true");
      config.put("local.location", "/");
    }

    config.putAll(new StoreSettings(settings.values()).trino());
    config.putAll(settings.trinoLake());
    return config;
  }

  private static Map<String, String> server(Settings settings, Path keys) {
    int internalPort = settings.port(Key.TRINO_INTERNAL_PORT);
    Map<String, String> config = new HashMap<>();
    config.put("node.environment", "tapelake");
    config.put("node.bind-ip", Settings.LOOPBACK);
    config.put("node.internal-address", Settings.LOOPBACK);
    config.put("coordinator", "true");
    config.put("node-scheduler.include-coordinator", "true");
    // Over plain HTTP, Trino then serves only requests that are signed with the shared secret.
    config.put("http-server.http.port", Integer.toString(internalPort));
    config.put("internal-communication.shared-secret", settings.secret(Key.TRINO_INTERNAL_SECRET));
    config.put("http-server.authentication.type", "PASSWORD");
    config.put("http-server.https.enabled", "true");
    config.put("http-server.https.port", Integer.toString(settings.port(Key.TRINO_PORT)));
    config.put("http-server.https.keystore.path", keys.toString());
    config.put("web-ui.enabled", "false");
    config.put("http-server.log.enabled", "false");
    config.put("discovery.uri", "http://" + Settings.LOOPBACK + ":" + internalPort);
    config.put("plugin.dir", "plugin");
    config.put("query.max-memory-per-node", settings.heapMegabytes(Service.TRINO) * 6 / 10 + "MB");
    return config;
  }

  /** Readiness reports a bad policy. */
  private static void writeAccess(Home home, Settings settings, Path folder) {
    Disk.write(home.ownerFile(), Settings.systemUser());
    new Policies(home, settings, "cli").applyOrKeep();
    TrinoPlugin.write(
        folder, settings, Policies.rulesFile(home).toString(), TrinoAudit.spool(home));
    Disk.write(
        folder.resolve(TrinoMain.OWN_JARS),
        new Jars(home)
            .copy(System.getProperty("java.class.path")).stream()
                .map(jar -> jar.toUri().toASCIIString())
                .collect(Collectors.joining("\n")));
  }
}
