package io.tapelake.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.platform.suite.api.AfterSuite;
import org.junit.platform.suite.api.BeforeSuite;
import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/** Runs Iceberg's REST compatibility kit, which takes its settings from system properties. */
@Suite
@SelectClasses(names = "org.apache.iceberg.rest.RESTCompatibilityKitSuite")
final class CompatibilityKitTest {
  private static final Map<String, String> PROPERTIES = new HashMap<>();

  private static Path folder;
  private static CatalogServer server;

  private CompatibilityKitTest() {}

  @BeforeSuite
  static void startServer() throws IOException {
    folder = Files.createTempDirectory("tapelake-kit");
    server = CatalogServer.start(folder, 0, Map.of("kit", "secret"));
    PROPERTIES.putAll(server.settings("kit").properties());
    // Otherwise the kit tests a server of its own.
    PROPERTIES.put("rck.local", "false");
    PROPERTIES.put("rck.requires-namespace-create", "true");
    PROPERTIES.forEach(System::setProperty);
  }

  @AfterSuite
  static void stopServer() throws IOException {
    PROPERTIES.keySet().forEach(System::clearProperty);
    server.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
