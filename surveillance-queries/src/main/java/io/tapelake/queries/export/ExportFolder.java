package io.tapelake.queries.export;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** An export's folder, which appears whole or not at all, and travels as a zip archive. */
public final class ExportFolder {
  interface Content<T> {
    T writeTo(Path draft) throws IOException;
  }

  private ExportFolder() {}

  /** The manifest comes last, so an archive that has it is whole. */
  public static void zip(Path folder, String recordsFile, OutputStream out) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(out)) {
      for (String name : List.of(recordsFile, Export.MANIFEST)) {
        zip.putNextEntry(new ZipEntry(name));
        Files.copy(folder.resolve(name), zip);
      }
    }
  }

  /** Undoes {@link #zip}. The archive is asked for only if the folder is absent or empty. */
  public static void unzip(Supplier<InputStream> archive, Export.Request request, Path folder) {
    create(
        folder,
        request,
        draft -> {
          try (ZipInputStream zip = new ZipInputStream(archive.get())) {
            for (int left = 2; left > 0; left--) {
              ZipEntry entry = zip.getNextEntry();
              if (entry == null || !entry.getName().matches("[a-z0-9-]+\\.[a-z]+")) {
                throw new IOException("what came is not a whole export");
              }

              Files.copy(zip, draft.resolve(entry.getName()));
            }
          }

          return draft;
        });
  }

  public static JsonNode manifest(Path folder) {
    try {
      return new ObjectMapper().readTree(folder.resolve(Export.MANIFEST).toFile());
    } catch (IOException e) {
      throw new TapelakeException("Cannot read the manifest in " + folder + ": " + cause(e), e);
    }
  }

  /** The folder must be absent or empty. */
  static <T> T create(Path folder, Export.Request request, Content<T> content) {
    Path target = folder.toAbsolutePath().normalize();
    Path draft = target.resolveSibling("." + request.name() + "." + UUID.randomUUID() + ".partial");
    try {
      requireFree(target);
      Files.createDirectories(draft);
      try {
        T result = content.writeTo(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        return result;
      } finally {
        for (Path file : entries(draft)) {
          Files.delete(file);
        }

        Files.deleteIfExists(draft);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new TapelakeException("Cannot export to " + folder + ": " + cause(e) + ".", e);
    }
  }

  private static void requireFree(Path target) throws IOException {
    if (!entries(target).isEmpty()) {
      throw new IOException("the folder is not empty, and an export replaces nothing");
    } else if (Files.exists(target) && !Files.isDirectory(target)) {
      throw new IOException("it is a file, and an export is a folder");
    }
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      return entries.toList();
    }
  }

  private static String cause(Exception failure) {
    Throwable cause = failure instanceof UncheckedIOException e ? e.getCause() : failure;
    return cause instanceof AccessDeniedException
        ? "permission is denied"
        : String.valueOf(requireNonNull(cause).getMessage());
  }
}
