package io.tapelake.queries.evidence;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that appears whole or not at all, and never takes the place of another. */
final class NewFile implements AutoCloseable {
  private final Path file;
  private final Path draft;

  /** Fails now, before the work, if the file cannot be made. Only its owner may read it. */
  NewFile(Path file) {
    this.file = file;
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      throw failure(new FileAlreadyExistsException(file.toString()));
    }

    try {
      this.draft = Files.createTempFile(folder, ".evidence", ".part");
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void write(byte[] bytes) {
    try {
      Files.write(draft, bytes, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void keep() {
    try {
      Files.move(draft, file);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private TapelakeException failure(IOException e) {
    String why = e.toString();
    if (e instanceof FileAlreadyExistsException) {
      why = "it exists";
    } else if (e instanceof NoSuchFileException) {
      why = "there is no such folder";
    }

    return new TapelakeException("Cannot write " + file + ": " + why + ".", e);
  }
}
