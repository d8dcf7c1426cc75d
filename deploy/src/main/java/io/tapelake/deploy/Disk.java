package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;

/** File operations whose failures are sentences. What they create is for its owner alone. */
final class Disk {
  private Disk() {}

  static void createFolder(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
    } catch (IOException e) {
      throw failure("create", folder, e);
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw failure("read", file, e);
    }
  }

  /** Replaces a file whole or not at all. If it is a link, its target is replaced. */
  static void write(Path file, String text) {
    try {
      Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
      Path folder = target.resolveSibling("");
      createFolder(folder);
      // A temporary file has mode 600 from the start.
      Path draft = Files.createTempFile(folder, ".draft", "");
      try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
        ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
        while (bytes.hasRemaining()) {
          channel.write(bytes);
        }

        channel.force(true);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw failure("write", file, e);
    }
  }

  /** Deletes a file or a whole folder, if it exists. Links are not followed. */
  static void delete(Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      list(path).forEach(Disk::delete);
    }

    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      throw failure("delete", path, e);
    }
  }

  /** What a folder holds, by name; nothing if it is not a folder that can be read. */
  static List<Path> list(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  static TapelakeException failure(String verb, Path path, IOException e) {
    String cause = e.getMessage();
    if (e instanceof AccessDeniedException) {
      cause = "permission is denied";
    } else if (e instanceof NoSuchFileException) {
      cause = "there is no " + e.getMessage();
    } else if (e instanceof FileAlreadyExistsException) {
      cause = e.getMessage() + " is in the way";
    } else if (e instanceof FileSystemException failure && failure.getReason() != null) {
      cause = failure.getReason();
    }

    return new TapelakeException("Cannot " + verb + " " + path + ": " + cause + ".", e);
  }
}
