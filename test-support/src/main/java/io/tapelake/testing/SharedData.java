package io.tapelake.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Real exchange and broker files, which are other people's and so are kept beside the checkout. */
public final class SharedData {
  private SharedData() {}

  /** The root of the checkout under test. */
  public static Path checkout() {
    return Path.of(System.getProperty("tapelake.checkout", "..")).toAbsolutePath().normalize();
  }

  /** Finds a file or folder. Where it is absent the calling test is skipped, or in CI fails. */
  public static Path file(String name) {
    Path file = checkout().resolve("../shared/data").resolve(name).normalize();
    if (!Files.exists(file)) {
      if (Boolean.getBoolean("tapelake.require-data")) {
        throw new AssertionError("Cannot find " + file + ", and tapelake.require-data is set");
      }

      Assumptions.abort("No real data at " + file);
    }

    return file;
  }
}
