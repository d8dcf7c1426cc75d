package io.tapelake.deploy;

import io.tapelake.trino.Passwords;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** Tapelake's plugin for Trino, and the files that turn it on, for a local Trino or another. */
final class TrinoPlugin {
  static final String SERVICE = "META-INF/services/io.trino.spi.Plugin";

  private static final String NAME = "tapelake";
  private static final String RULES_KEY = "tapelake.rules-file";

  private TrinoPlugin() {}

  /** Writes {@code plugin} and {@code etc}. The rules and the spool are as Trino will see them. */
  static void write(Path folder, Settings settings, String rules, String spool) {
    Path jar = folder.resolve("plugin/tapelake/tapelake-trino-extension.jar");
    try {
      Map<String, byte[]> entries = classes();
      entries.put(SERVICE, "io.tapelake.trino.TapelakePlugin".getBytes(StandardCharsets.UTF_8));
      writeJar(jar, entries);
    } catch (IOException e) {
      throw Disk.failure("write", jar, e);
    }

    Map.of(
            "access-control",
            Map.of("access-control.name", NAME, RULES_KEY, rules),
            "password-authenticator",
            Map.of(
                "password-authenticator.name", NAME, RULES_KEY, rules, TrinoAudit.SPOOL_KEY, spool),
            "event-listener",
            Map.of("event-listener.name", "tapelake-audit", TrinoAudit.SPOOL_KEY, spool),
            "catalog/tapelake",
            Map.of(
                "connector.name", NAME, "tapelake.mask-secret", settings.secret(Key.MASK_SECRET)))
        .forEach(
            (name, values) ->
                Disk.write(
                    folder.resolve("etc/" + name + ".properties"), PropertiesText.of(values)));
  }

  /** Beside it and then moved, since a Trino may be running from the old one. */
  static void writeJar(Path file, Map<String, byte[]> entries) throws IOException {
    Disk.createFolder(file.resolveSibling(""));
    Path draft = file.resolveSibling(".draft");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(draft))) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    }

    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** The module is a jar once it is packaged, and a folder before. */
  private static Map<String, byte[]> classes() throws IOException {
    Path source;
    try {
      source = Path.of(Passwords.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }

    if (Files.isDirectory(source)) {
      return classes(source);
    }

    try (FileSystem jar = FileSystems.newFileSystem(source)) {
      return classes(jar.getPath("/"));
    }
  }

  private static Map<String, byte[]> classes(Path root) throws IOException {
    String folder = Passwords.class.getPackageName().replace('.', '/');
    Map<String, byte[]> classes = new TreeMap<>();
    for (Path file : Disk.list(root.resolve(folder))) {
      classes.put(folder + "/" + file.getFileName(), Files.readAllBytes(file));
    }

    return classes;
  }
}
