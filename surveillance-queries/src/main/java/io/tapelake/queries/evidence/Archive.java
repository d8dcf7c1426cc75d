package io.tapelake.queries.evidence;

import io.tapelake.events.TapelakeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** A pack's files, and the zip archive that holds them. Nothing is ever unpacked to disk. */
final class Archive {
  static final String SUMS = "SHA256SUMS";
  static final int MAX_BYTES = Evidence.MAX_BYTES;
  static final int MAX_UNPACKED_BYTES = 256 << 20;
  static final int MAX_FILES = 20_000;

  private static final String TOO_LARGE =
      "a pack has at most %d MiB, and unpacks to at most %d MiB in %d files"
          .formatted(MAX_BYTES >> 20, MAX_UNPACKED_BYTES >> 20, MAX_FILES);

  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private int room;

  Archive() {
    this(MAX_UNPACKED_BYTES);
  }

  Archive(int room) {
    this.room = room;
  }

  /** Reads a file whole, so that the bytes which are hashed are those which are compared. */
  static byte[] bytesOf(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        throw new TapelakeException("Cannot read " + file + ": there is no such file.");
      }

      if (Files.size(file) > MAX_BYTES) {
        throw new TapelakeException("Cannot read " + file + ": " + TOO_LARGE + ".");
      }

      try (InputStream in = Files.newInputStream(file)) {
        return in.readNBytes(MAX_BYTES + 1);
      }
    } catch (IOException e) {
      throw new TapelakeException("Cannot read " + file + ": " + e + ".", e);
    }
  }

  static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Adds an archive's files, up to any damage.
   *
   * @return null, or a phrase that says where and why it stopped
   */
  @Nullable String unpack(byte[] zip) {
    String place = "at its start";
    try (ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(zip))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        place = "in " + entry.getName();
        byte[] content = in.readNBytes(room + 1);
        if (!fits(content)) {
          return place + ": " + TOO_LARGE;
        } else if (files.containsKey(entry.getName())) {
          return place + ": two files have this name";
        }

        add(entry.getName(), content);
        place = "after " + entry.getName();
      }

      return files.isEmpty() ? place + ": it is no zip archive" : null;
    } catch (IOException | IllegalArgumentException e) {
      return place + ": " + Objects.requireNonNullElse(e.getMessage(), "it is cut short");
    }
  }

  void add(String name, byte[] content) {
    if (!fits(content)) {
      throw tooLarge();
    }

    files.put(name, content);
    room -= content.length;
  }

  void add(String name, String text) {
    add(name, text.getBytes(StandardCharsets.UTF_8));
  }

  boolean has(String name) {
    return files.containsKey(name);
  }

  byte[] get(String name) {
    byte[] content = files.get(name);
    if (content == null) {
      throw new TapelakeException("Cannot read the pack: it has no " + name + ".");
    }

    return content;
  }

  /** Each file's SHA-256, by name. */
  SortedMap<String, String> hashes() {
    SortedMap<String, String> hashes = new TreeMap<>();
    files.forEach((name, content) -> hashes.put(name, sha256(content)));
    return hashes;
  }

  /** The other files' hashes, as {@code sha256sum} writes them. */
  String sums() {
    StringBuilder sums = new StringBuilder();
    SortedMap<String, String> hashes = hashes();
    hashes.remove(SUMS);
    hashes.forEach((name, hash) -> sums.append(hash).append("  ").append(name).append('\n'));
    return sums.toString();
  }

  /** The manifest comes first, so that a damaged archive can still say which pack it is. */
  byte[] zip(Instant time) {
    List<String> names = new ArrayList<>(files.keySet());
    names.sort(Comparator.comparing(name -> !name.equals(Manifest.FILE)));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (String name : names) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(LocalDateTime.ofInstant(time, ZoneOffset.UTC));
        out.putNextEntry(entry);
        out.write(get(name));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    if (bytes.size() > MAX_BYTES) {
      throw tooLarge();
    }

    return bytes.toByteArray();
  }

  private boolean fits(byte[] content) {
    return files.size() < MAX_FILES && content.length <= room;
  }

  private static TapelakeException tooLarge() {
    return new TapelakeException(
        "Cannot make the pack: " + TOO_LARGE + ". Narrow its times, or make one for each alert.");
  }
}
