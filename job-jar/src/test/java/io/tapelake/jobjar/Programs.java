package io.tapelake.jobjar;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The programs that {@code .ci/programs} installs. */
final class Programs {
  private Programs() {}

  /** Skips the test if it is absent, or with {@code -Dtapelake.require-programs=true} fails it. */
  static Path folderOf(String name) {
    Path cache =
        variable("XDG_CACHE_HOME")
            .orElse(
                variable("HOME")
                    .orElse(Path.of(System.getProperty("user.home")))
                    .resolve(".cache"));
    Path folder =
        variable("TAPELAKE_PROGRAMS").orElse(cache.resolve("tapelake/programs")).resolve(name);
    if (!Files.exists(folder.resolve(".installed"))) {
      String message = "Cannot test on a cluster without " + folder + ": run .ci/programs.";
      if (Boolean.getBoolean("tapelake.require-programs")) {
        throw new AssertionError(message);
      }

      System.err.println(message + " The test is skipped.");
      assumeTrue(false, message);
    }

    return folder;
  }

  private static Optional<Path> variable(String name) {
    return Optional.ofNullable(System.getenv(name)).filter(text -> !text.isEmpty()).map(Path::of);
  }
}
