package io.tapelake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Iceberg's files on a local disk. A file is on the disk once its stream has closed.
 *
 * <p>A location is {@code file://} and then an absolute path as it stands. Nothing is
 * percent-decoded, because Iceberg and Trino both treat locations as plain strings. A prefix names
 * a folder.
 */
public final class LocalFileIO implements FileIO, SupportsPrefixOperations {
  private static final long serialVersionUID = 1;

  private Map<String, String> properties = Map.of();

  public LocalFileIO() {}

  @Override
  public void initialize(Map<String, String> newProperties) {
    this.properties = Map.copyOf(newProperties);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new LocalFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalFile(location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(LocalFile.pathOf(location));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot delete " + location + ": " + e, e);
    }
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    Path folder = LocalFile.pathOf(prefix);
    // Callers compare these strings with those in manifests, so keep the prefix's spelling.
    String start = prefix.endsWith("/") ? prefix : prefix + "/";
    List<FileInfo> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          folder,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              String location = file.equals(folder) ? prefix : start + folder.relativize(file);
              files.add(
                  new FileInfo(
                      location, attributes.size(), attributes.lastModifiedTime().toMillis()));
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (e instanceof NoSuchFileException) {
                return FileVisitResult.CONTINUE;
              }

              throw e;
            }
          });
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot list " + prefix + ": " + e, e);
    }

    return files;
  }

  /** Deletes the files and leaves the folders, which a writer may be about to use. */
  @Override
  public void deletePrefix(String prefix) {
    for (FileInfo file : listPrefix(prefix)) {
      deleteFile(file.location());
    }
  }
}
