package io.tapelake.trino;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** Writes what the module {@code audit} reads, with nothing but the JDK. Thread-safe. */
final class AuditSpool {
  private static final int TEXT_CHARS = 65_536;

  record Event(
      Instant time,
      String person,
      String action,
      String object,
      String outcome,
      Map<String, String> details) {}

  private final Path folder;

  /** Fails if it cannot write there, so that Trino does not start without its record. */
  AuditSpool(Path folder) {
    this.folder = folder;
    try {
      Files.delete(draft(""));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void record(Event event) {
    write(UUID.randomUUID().toString(), ".json", event);
  }

  /** Leaves a note, which becomes a row unless it is withdrawn within a minute. */
  void note(String id, Event event) {
    write(id, ".started", event);
  }

  void withdraw(String id) {
    try {
      Files.deleteIfExists(folder.resolve(id + ".started"));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void write(String id, String suffix, Event event) {
    StringJoiner details = new StringJoiner(",", "{", "}");
    event.details().forEach((name, value) -> details.add(member(name, value)));
    String json =
        String.join(
            ",",
            "{\"version\":1",
            member("event_id", id),
            member("event_time", event.time().toString()),
            member("source", "trino"),
            member("person", event.person()),
            member("action", event.action()),
            member("object", event.object()),
            member("outcome", event.outcome()),
            "\"details\":" + details + "}\n");
    // A channel refuses an interrupted thread, as that of a cancelled query may be.
    boolean wasInterrupted = Thread.interrupted();
    try {
      Files.move(draft(json), folder.resolve(id + suffix), StandardCopyOption.ATOMIC_MOVE);
      try (FileChannel entries = FileChannel.open(folder)) {
        entries.force(true);
      }
    } catch (IOException e) {
      throw failure(e);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private Path draft(String text) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    Path draft = folder.resolve(UUID.randomUUID() + ".draft");
    // The group is for a collector that runs as another user.
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r-----")));
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
      out.getFD().sync();
    }

    return draft;
  }

  private static String member(String name, String value) {
    String note = " [cut from " + value.length() + " characters]";
    String kept =
        value.length() <= TEXT_CHARS
            ? value
            : value.substring(0, TEXT_CHARS - note.length()) + note;
    StringBuilder json = new StringBuilder("\"").append(name).append("\":\"");
    for (int i = 0; i < kept.length(); i++) {
      char next = kept.charAt(i);
      if (next == '"' || next == '\\') {
        json.append('\\').append(next);
      } else if (next < ' ') {
        json.append(next < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(next));
      } else {
        json.append(next);
      }
    }

    return json.append('"').toString();
  }

  private UncheckedIOException failure(IOException e) {
    return new UncheckedIOException("Cannot record an audit event in " + folder + ": " + e, e);
  }
}
