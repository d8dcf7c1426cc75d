package io.tapelake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** One location of {@link LocalFileIO}. */
final class LocalFile implements InputFile, OutputFile {
  private static final String SCHEME = "file:";

  private final String location;
  private final Path path;

  LocalFile(String location) {
    this.location = location;
    this.path = pathOf(location);
  }

  static String locationOf(Path path) {
    return SCHEME + "//" + path.toAbsolutePath().normalize();
  }

  static Path pathOf(String location) {
    String path = location.startsWith(SCHEME) ? location.substring(SCHEME.length()) : location;
    boolean namesHost = path.startsWith("//") && !path.startsWith("///");
    if (!path.startsWith("/") || namesHost) {
      throw new IllegalArgumentException(
          "Cannot use " + location + " as a local file: it must begin with file:///");
    }

    return Path.of(path);
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return Files.exists(path);
  }

  @Override
  public long getLength() {
    try {
      return Files.size(path);
    } catch (IOException e) {
      throw readFailure(e);
    }
  }

  @Override
  public SeekableInputStream newStream() {
    try {
      return new LocalInputStream(Files.newByteChannel(path));
    } catch (IOException e) {
      throw readFailure(e);
    }
  }

  @Override
  public PositionOutputStream create() {
    return open(StandardOpenOption.CREATE_NEW);
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return open(StandardOpenOption.CREATE);
  }

  @Override
  public InputFile toInputFile() {
    return this;
  }

  @Override
  public String toString() {
    return location;
  }

  private PositionOutputStream open(StandardOpenOption creation) {
    try {
      return new DurableOutputStream(path, creation);
    } catch (IOException e) {
      if (e instanceof FileAlreadyExistsException && exists()) {
        throw new AlreadyExistsException(e, "Cannot create %s: it already exists", location);
      }

      throw new UncheckedIOException("Cannot create " + location + ": " + e, e);
    }
  }

  private RuntimeException readFailure(IOException e) {
    if (e instanceof NoSuchFileException) {
      // Iceberg's compatibility kit expects these opening words.
      return new NotFoundException(
          e, "Failed to open input stream for file: %s does not exist", location);
    }

    return new UncheckedIOException("Cannot read " + location + ": " + e, e);
  }
}
