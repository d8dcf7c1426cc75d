package io.tapelake.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.TapelakeException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Writes events to a folder, where they wait for a {@link Collector}.
 *
 * <p>Each event is a file that appears whole, by a rename. So any number of processes share the
 * folder without a lock, and a death leaves nothing half written.
 */
public final class Spool implements Audit {
  static final String READY = ".json";
  static final String STARTED = ".started";
  static final String DRAFT = ".draft";

  // A file lock keeps out other processes only.
  private static final Object STATES = new Object();

  private final Path folder;
  private final String source;

  /** The folder is made when it is first needed. */
  public Spool(Path folder, String source) {
    this.folder = folder;
    this.source = source;
  }

  public Path folder() {
    return folder;
  }

  @Override
  public void record(AuditEvent event) {
    write(Entry.of(Instant.now(), source, event), READY);
  }

  /**
   * Notes that something is about to be done, so that it leaves a row even if this process dies.
   *
   * @return takes the event as it has ended, which replaces the note unless that is in the table
   */
  public Consumer<AuditEvent> start(AuditEvent event) {
    Entry note = Entry.of(Instant.now(), source, event.with(AuditEvent.Outcome.STARTED));
    Path file = write(note, STARTED);
    return ended -> {
      write(Entry.of(note.time(), source, ended), READY);
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw failure(e);
      }
    };
  }

  /** Records a change if the object's text is not what this folder last saw, which starts empty. */
  public void state(String person, String object, String text) {
    String name = object.replaceAll("[^\\w.-]", "_");
    Path last = folder.resolve(name + ".last");
    Path next = folder.resolve(name + ".next");
    String now = new String(text.getBytes(UTF_8), UTF_8);
    synchronized (STATES) {
      try {
        if (!Files.exists(next) && now.equals(Files.exists(last) ? Files.readString(last) : "")) {
          return;
        }

        createFolder();
        try (FileChannel lock =
            FileChannel.open(
                folder.resolve("states.lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
          lock.lock();
          finish(next, last);
          String before = Files.exists(last) ? Files.readString(last) : "";
          if (!now.equals(before)) {
            Entry change =
                Entry.of(Instant.now(), source, AuditEvent.change(person, object, before, now));
            replace(next, (new String(change.json(), UTF_8) + now).getBytes(UTF_8));
            finish(next, last);
          }
        }
      } catch (IOException | IllegalArgumentException e) {
        throw failure(e);
      }
    }
  }

  /** The file has the event's line and then the new text. Doing this twice spools the same id. */
  private void finish(Path next, Path last) throws IOException {
    if (Files.exists(next)) {
      String[] parts = Files.readString(next).split("\n", 2);
      write(Entry.parse(parts[0].getBytes(UTF_8)), READY);
      replace(last, parts[1].getBytes(UTF_8));
      Files.delete(next);
    }
  }

  private Path write(Entry entry, String suffix) {
    Path file = folder.resolve(entry.id() + suffix);
    try {
      createFolder();
      replace(file, entry.json());
      return file;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void createFolder() throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
  }

  private void replace(Path file, byte[] content) throws IOException {
    Path draft = folder.resolve(UUID.randomUUID() + DRAFT);
    // The group is for a collector that runs as another user.
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r-----")));
    try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
      out.write(content);
      out.getFD().sync();
    }

    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    // A channel refuses an interrupted thread, whose last act must still be recorded.
    boolean wasInterrupted = Thread.interrupted();
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private TapelakeException failure(Exception e) {
    return new TapelakeException(
        "Cannot record an audit event in %s: %s. audit.spool names the folder."
            .formatted(folder, e),
        e);
  }
}
