package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Which process is a home's server.
 *
 * <p>The file holds the pid, when the process started and whose it is. So neither a reused pid nor
 * a copy of the home can make another process pass for the server.
 */
final class PidFile {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  // Fields of /proc/PID/stat, counted from the one after the command's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  private final Home home;
  private final Path file;

  PidFile(Home home, Service service) {
    this.home = home;
    this.file = home.run().resolve(service.id() + ".pid");
  }

  void record(ProcessHandle process) {
    Disk.write(file, describe(process).orElse(process.pid() + "\n"));
  }

  /** True from when the server starts until it is stopped on purpose. */
  boolean exists() {
    return Files.exists(file);
  }

  /** The server, if it is alive. */
  Optional<ProcessHandle> process() {
    String recorded;
    try {
      recorded = Disk.read(file);
    } catch (TapelakeException e) {
      if (exists()) {
        throw e;
      }

      return Optional.empty();
    }

    return recorded
        .lines()
        .findFirst()
        .filter(pid -> pid.matches("[0-9]{1,9}"))
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
        .filter(process -> describe(process).equals(Optional.of(recorded)));
  }

  boolean isAlive() {
    return process().isPresent();
  }

  void delete() {
    Disk.delete(file);
  }

  private Optional<String> describe(ProcessHandle process) {
    return started(process)
        .map(start -> process.pid() + "\n" + start + "\n" + home.realPath() + "\n");
  }

  private static Optional<String> started(ProcessHandle process) {
    if (!Files.exists(BOOT_ID)) {
      return process.info().startInstant().map(Object::toString);
    }

    // On Linux the JDK's start instant moves when the clock is set, and it calls a zombie alive.
    try {
      String stat =
          Files.readString(Path.of("/proc/" + process.pid(), "stat"), StandardCharsets.ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      // Ports and file locks are held until the last thread has gone.
      boolean hasEnded = fields[STATE].matches("[ZX]") && fields[THREADS].matches("[01]");
      return hasEnded
          ? Optional.empty()
          : Optional.of(Files.readAllLines(BOOT_ID).get(0) + " " + fields[START_TICKS]);
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
