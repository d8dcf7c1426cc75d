package io.tapelake.audit;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/**
 * Moves events from a {@link Spool}'s folder to the table, in batches.
 *
 * <p>A file is deleted only once its event is in the table. A batch leaves out the ids that the
 * table has, and commits only on top of the snapshot in which it looked them up. So a collector may
 * die at any point, and several may share a folder.
 */
public final class Collector implements Closeable {
  static final String THREAD = "tapelake-audit";

  private static final Duration LAST_COMMIT = Duration.ofSeconds(15);
  private static final Duration INTERVAL = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final Duration DRAFT_LIFE = Duration.ofDays(1);
  private static final int BATCH_FILES = 10_000;
  private static final int BATCH_BYTES = 8 << 20;
  private static final int FILE_BYTES = 16 << 20;
  private static final int ATTEMPTS = 20;

  private final Path folder;
  private final Supplier<Lake> connection;
  private final Consumer<String> warnings;
  private final InstantSource clock;
  private @Nullable Lake lake;

  /** It connects only once there is something to commit. */
  public Collector(Path folder, Supplier<Lake> connection, Consumer<String> warnings) {
    this(folder, connection, warnings, InstantSource.system());
  }

  Collector(
      Path folder, Supplier<Lake> connection, Consumer<String> warnings, InstantSource clock) {
    this.folder = folder;
    this.connection = connection;
    this.warnings = warnings;
    this.clock = clock;
  }

  /** Commits what is waiting, and returns how many rows that added. */
  public synchronized int collect() {
    int added = 0;
    try {
      boolean isFull = Files.exists(folder);
      while (isFull) {
        List<Path> files = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        isFull = gather(files, entries);
        if (!entries.isEmpty()) {
          entries.sort(Comparator.comparing(Entry::time));
          added += commit(entries);
        }

        for (Path file : files) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException | RuntimeException e) {
      // The next try signs in afresh.
      close();
      throw new TapelakeException(
          "Cannot commit the audit events in %s, where they wait: %s"
              .formatted(folder, e instanceof IOException ? e : e.getMessage()),
          e);
    }

    return added;
  }

  /** Collects every two seconds, through any outage, until the thread is interrupted. */
  public void follow() {
    follow(new CountDownLatch(1), failure -> true);
  }

  /**
   * The same on a thread of its own, which waits in silence for the table to be made.
   *
   * @return collects once more, for a limited time, and stops
   */
  public Runnable start() {
    CountDownLatch stop = new CountDownLatch(1);
    Thread thread =
        new Thread(
            () -> follow(stop, failure -> !(failure.getCause() instanceof NoSuchTableException)),
            THREAD);
    thread.setDaemon(true);
    thread.start();
    return () -> {
      stop.countDown();
      try {
        thread.join(LAST_COMMIT.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }

      if (thread.isAlive()) {
        warnings.accept("The audit events in " + folder + " are left for the next commit.");
      }
    };
  }

  private void follow(CountDownLatch stop, Predicate<TapelakeException> isWorthSaying) {
    String lastFailure = "";
    try {
      boolean isLast;
      do {
        isLast = stop.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
        try {
          collect();
          lastFailure = "";
        } catch (TapelakeException e) {
          String failure = String.valueOf(e.getMessage());
          if (!failure.equals(lastFailure) && isWorthSaying.test(e)) {
            warnings.accept(failure);
          }

          lastFailure = failure;
        }
      } while (!isLast);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      close();
    }
  }

  @Override
  public synchronized void close() {
    Lake open = lake;
    this.lake = null;
    if (open != null) {
      open.close();
    }
  }

  /** Returns whether it stopped at the size of a batch. */
  private boolean gather(List<Path> files, List<Entry> entries) throws IOException {
    long bytes = 0;
    try (DirectoryStream<Path> all = Files.newDirectoryStream(folder)) {
      for (Path file : all) {
        if (files.size() >= BATCH_FILES || bytes >= BATCH_BYTES) {
          return true;
        }

        try {
          bytes += take(file, files, entries);
        } catch (NoSuchFileException e) {
          // Its writer or another collector was quicker.
        }
      }
    }

    return false;
  }

  private long take(Path file, List<Path> files, List<Entry> entries) throws IOException {
    String name = file.getFileName().toString();
    BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
    Instant written = facts.lastModifiedTime().toInstant();
    Duration age = Duration.between(written, clock.instant());
    if (name.endsWith(Spool.DRAFT) && age.compareTo(DRAFT_LIFE) > 0) {
      Files.deleteIfExists(file);
    }

    boolean isDue =
        name.endsWith(Spool.READY) || (name.endsWith(Spool.STARTED) && age.compareTo(PATIENCE) > 0);
    if (!isDue || !facts.isRegularFile()) {
      return 0;
    }

    try {
      if (facts.size() > FILE_BYTES) {
        throw new IllegalArgumentException("it is larger than 16 MiB");
      }

      entries.add(Entry.parse(Files.readAllBytes(file)));
      files.add(file);
      return facts.size();
    } catch (IllegalArgumentException e) {
      Path aside = Files.move(file, file.resolveSibling(name + ".unreadable"), ATOMIC_MOVE);
      warnings.accept("Cannot read the audit event now in " + aside + ": " + e.getMessage() + ".");
      return 0;
    }
  }

  private int commit(List<Entry> entries) {
    if (lake == null) {
      this.lake = connection.get();
    }

    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int added = AuditTable.add(lake, entries);
      if (added >= 0) {
        return added;
      }
    }

    throw new TapelakeException("others keep changing the table.");
  }
}
