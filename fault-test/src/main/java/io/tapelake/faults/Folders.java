package io.tapelake.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** What the test does to its own files. */
final class Folders {
  private Folders() {}

  /** Readers see the old content or the new, and never a part. */
  static void replace(Path file, byte[] content) throws IOException {
    Path draft = Files.write(file.resolveSibling(file.getFileName() + ".tmp"), content);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Follows no links. */
  static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      try (Stream<Path> paths = Files.walk(folder)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
