package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One local stack for all test classes, as a start takes over half a minute. So each class keeps to
 * days and symbols of its own. {@code -Dtapelake.test-home=DIR} uses a stack that is already up.
 * {@code -Dtapelake.backend=containers} keeps its tables in Polaris and S3, or skips without
 * Docker.
 */
final class SharedStack implements BeforeAllCallback {
  private static Path home;

  @Override
  public void beforeAll(ExtensionContext context) {
    String given = System.getProperty("tapelake.test-home");
    if (given == null) {
      ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
      // The store closes the stack first, as it was added last.
      Containers containers = wantsContainers() ? containers(store) : null;
      store.getOrComputeIfAbsent(SharedStack.class, unused -> start(containers));
    } else {
      home = Path.of(given);
    }
  }

  static Path home() {
    return home;
  }

  /** Runs a command, which prints CSV. */
  static Run run(Object... args) {
    return Run.of(
        Stream.concat(Stream.of("--home", home, "--format=csv"), Stream.of(args)).toArray());
  }

  /** A query's rows as CSV, without the header. */
  static List<String> sql(String query) {
    List<String> lines = run("sql", query).lines();
    return lines.subList(1, lines.size());
  }

  private static boolean wantsContainers() {
    String backend = System.getProperty("tapelake.backend", "local");
    assertThat(backend).as("tapelake.backend").isIn("local", "containers");
    return backend.equals("containers");
  }

  private static Containers containers(ExtensionContext.Store store) {
    Containers.assumeDocker();
    return store.getOrComputeIfAbsent(
        Containers.class, unused -> new Containers(), Containers.class);
  }

  private static AutoCloseable start(Containers containers) {
    try {
      home = Files.createDirectory(Files.createTempDirectory("tapelake").resolve("a home"));
      Files.writeString(home.resolve("tapelake.properties"), "maintain.interval=off\n");
      if (containers != null) {
        containers.serve(home);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    assertThat(run("up").lines()).hasSizeGreaterThanOrEqualTo(5);
    return SharedStack::stop;
  }

  private static void stop() throws IOException {
    assertThat(run("down").status()).isZero();
    assertThat(run("status").status()).isEqualTo(1);
    try (Stream<Path> paths = Files.walk(home.getParent())) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
