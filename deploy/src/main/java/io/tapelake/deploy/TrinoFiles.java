package io.tapelake.deploy;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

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
      writeJar(folder.resolve("main.jar"), mainClass, Objects.requireNonNull(main).readAllBytes());
      // The published connector lacks this entry: Trino's own packaging adds it.
      writeJar(
          plugin.resolve("services.jar"),
          "META-INF/services/io.trino.spi.Plugin",
          CONNECTOR.getBytes(StandardCharsets.UTF_8));
      for (int i = 0; i < pluginJars.size(); i++) {
        // The number keeps Maven's order, and parts jars of one name from different groups.
        Path jar = pluginJars.get(i);
        Files.createSymbolicLink(plugin.resolve("%03d-%s".formatted(i, jar.getFileName())), jar);
      }

      writeProperties(folder.resolve("etc/config.properties"), server(settings));
      writeProperties(folder.resolve("etc/catalog/lake.properties"), connector(settings));
    } catch (IOException e) {
      throw Disk.failure("lay out Trino in", folder, e);
    }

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

  private static Map<String, String> server(Settings settings) {
    Map<String, String> config = new HashMap<>();
    config.put("node.environment", "tapelake");
    config.put("node.bind-ip", Settings.LOOPBACK);
    config.put("node.internal-address", Settings.LOOPBACK);
    config.put("coordinator", "true");
    config.put("node-scheduler.include-coordinator", "true");
    config.put("http-server.http.port", Integer.toString(settings.port(Key.TRINO_PORT)));
    config.put("http-server.log.enabled", "false");
    config.put("discovery.uri", settings.address(Service.TRINO));
    config.put("plugin.dir", "plugin");
    config.put("query.max-memory-per-node", settings.heapMegabytes(Service.TRINO) * 6 / 10 + "MB");
    return config;
  }

  private static void writeJar(Path file, String entry, byte[] content) throws IOException {
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new JarEntry(entry));
      jar.write(content);
    }
  }

  private static void writeProperties(Path file, Map<String, String> config) throws IOException {
    Properties properties = new Properties();
    config.forEach(properties::setProperty);
    StringWriter text = new StringWriter();
    properties.store(text, "Written afresh whenever Trino starts");
    Disk.write(file, text.toString());
  }
}
