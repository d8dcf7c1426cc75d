package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The jars of Trino's server and of its Iceberg connector, each in Maven's order.
 *
 * <p>A checkout leaves them in the local Maven repository, where a rebuild does not change them. A
 * release archive carries them.
 */
record TrinoJars(List<Path> server, List<Path> connector) {
  static TrinoJars installed() {
    String root = System.getProperty("tapelake.root", System.getProperty("tapelake.checkout"));
    if (root == null) {
      throw new TapelakeException(
          "Cannot find Trino's jars: set the system property tapelake.root to the checkout.");
    }

    return in(Path.of(root).toAbsolutePath());
  }

  static TrinoJars in(Path root) {
    return new TrinoJars(jars(root, "server"), jars(root, "plugin"));
  }

  private static List<Path> jars(Path root, String module) {
    Path released = root.resolve("trino");
    if (Files.isDirectory(released)) {
      return listed(released.resolve(module + ".txt"), "unpack the release archive again");
    }

    return listed(
        root.resolve("deploy/trino").resolve(module).resolve("target/classpath.txt"),
        "run `mvn -f deploy/trino package` in " + root);
  }

  private static List<Path> listed(Path list, String cure) {
    require(list, cure);
    List<Path> jars =
        Arrays.stream(Disk.read(list).strip().split(File.pathSeparator, -1))
            .map(list::resolveSibling)
            .toList();
    jars.forEach(jar -> require(jar, cure));
    return jars;
  }

  private static void require(Path file, String cure) {
    if (!Files.isRegularFile(file)) {
      throw new TapelakeException(
          "Cannot start Trino, as %s is missing: %s.".formatted(file, cure));
    }
  }
}
