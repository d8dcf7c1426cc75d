package io.tapelake.deploy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/** Lets one {@code up} or {@code down} at a time work on a home. It ends with its process. */
final class HomeLock {
  // A file lock belongs to the whole process, so its threads must take turns first.
  private static final Map<Path, Lock> THREADS = new ConcurrentHashMap<>();

  private HomeLock() {}

  static void holding(Home home, Consumer<String> progress, Runnable work) {
    String waiting = "Waiting for another `up` or `down` in " + home;
    Disk.createFolder(home.run());
    Lock turn = THREADS.computeIfAbsent(home.realPath(), path -> new ReentrantLock());
    if (!turn.tryLock()) {
      progress.accept(waiting);
      turn.lock();
    }

    Path file = home.run().resolve("lock");
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (channel.tryLock() == null) {
        progress.accept(waiting);
        channel.lock();
      }

      work.run();
    } catch (IOException e) {
      throw Disk.failure("lock", file, e);
    } finally {
      turn.unlock();
    }
  }
}
