package io.tapelake.deploy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies of the jars that the servers run from, so that a rebuild does not disturb them.
 *
 * <p>Hard links would not do, as Maven overwrites a jar in place.
 */
final class Jars {
  private final Path folder;

  Jars(Home home) {
    this.folder = home.run().resolve("lib");
  }

  /** Returns the class path with each jar replaced by its copy. Folders are used where they are. */
  List<Path> copy(String classPath) {
    Disk.createFolder(folder);
    List<Path> copies = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      Path original = Path.of(entry).toAbsolutePath();
      if (Files.isRegularFile(original)) {
        copies.add(copy(original));
      } else if (!entry.isEmpty() && Files.isDirectory(original)) {
        copies.add(original);
      }
    }

    return copies;
  }

  /** Call this only when no server is running. */
  void keepOnly(List<Path> copies) {
    Disk.list(folder).stream().filter(jar -> !copies.contains(jar)).forEach(Disk::delete);
  }

  private Path copy(Path jar) {
    try {
      long modified = Files.getLastModifiedTime(jar).toMillis();
      Path copy =
          folder.resolve("%x-%x-%s".formatted(modified, Files.size(jar), jar.getFileName()));
      if (!Files.exists(copy) || Files.size(copy) != Files.size(jar)) {
        Path draft = Files.copy(jar, folder.resolve("draft"), StandardCopyOption.REPLACE_EXISTING);
        Files.move(draft, copy, StandardCopyOption.ATOMIC_MOVE);
      }

      return copy;
    } catch (IOException e) {
      throw Disk.failure("copy " + jar + " to", folder, e);
    }
  }
}
