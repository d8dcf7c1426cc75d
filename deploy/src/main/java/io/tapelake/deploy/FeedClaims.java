package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Keeps two processes from running one feed, as each would keep stopping the other. */
public final class FeedClaims implements AutoCloseable {
  private final Path folder;
  private final List<FileChannel> locks = new ArrayList<>();

  private FeedClaims(Path folder) {
    this.folder = folder;
  }

  /** The claims last until they are closed or the process ends. */
  public static FeedClaims take(Home home, Collection<String> feeds) {
    FeedClaims claims = new FeedClaims(home.run().resolve("feeds"));
    try {
      feeds.forEach(claims::take);
      return claims;
    } catch (RuntimeException e) {
      claims.close();
      throw e;
    }
  }

  @Override
  public void close() {
    try {
      for (FileChannel lock : locks) {
        lock.close();
      }
    } catch (IOException e) {
      throw Disk.failure("unlock", folder, e);
    }
  }

  private void take(String feed) {
    Path file = folder.resolve(feed + ".lock");
    try {
      Files.createDirectories(folder);
      FileChannel lock =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locks.add(lock);
      if (lock.tryLock() == null) {
        throw new TapelakeException(
            "Cannot run feed " + feed + ": another `listen` is running it.");
      }
    } catch (IOException e) {
      throw Disk.failure("lock", file, e);
    }
  }
}
