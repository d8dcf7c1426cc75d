package io.tapelake.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.UUID;

/**
 * A file by which the test tells {@link FaultyFileIO}, in another process, what to fail. It holds a
 * step, a suffix of file names, and the name of a file in which to report a failure.
 */
record StoreSwitch(Path path) {
  enum Step {
    OPEN,
    WRITE,
    CLOSE
  }

  /** Fails a step for a while, from when it first hits, and returns the file that it hit. */
  String fail(Step step, String suffix, long millis) throws IOException, InterruptedException {
    String report = "hit-" + UUID.randomUUID();
    Folders.replace(path, String.join("\n", step.name(), suffix, report).getBytes(UTF_8));
    try {
      Path hit = path.resolveSibling(report);
      String location = "";
      while (location.isEmpty()) {
        Thread.sleep(50);
        location = Files.exists(hit) ? Files.readString(hit) : "";
      }

      Thread.sleep(millis);
      return location;
    } finally {
      Files.delete(path);
    }
  }

  /** Whether a step must fail now. If so, this reports that it has. */
  boolean hits(Step step, String location) throws IOException {
    if (!path.toFile().exists()) {
      return false;
    }

    String[] order;
    try {
      order = Files.readString(path).split("\n", -1);
    } catch (NoSuchFileException e) {
      return false;
    }

    boolean isHit = order[0].equals(step.name()) && location.endsWith(order[1]);
    if (isHit) {
      Files.writeString(path.resolveSibling(order[2]), location);
    }

    return isHit;
  }
}
