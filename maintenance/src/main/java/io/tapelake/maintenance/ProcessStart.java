package io.tapelake.maintenance;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Tells a process from a later one that has its pid. */
public final class ProcessStart {
  private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
  // Fields of /proc/PID/stat, counted from the one after the command's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  private ProcessStart() {}

  /** When the process started, in words that never change. Empty once it has ended. */
  public static Optional<String> of(ProcessHandle process) {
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
      return hasEnded ? Optional.empty() : Optional.of(bootId() + " " + fields[START_TICKS]);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * The same for processes that can see each other, or empty if that is not known. Containers share
   * a boot but not their pids, and one user's processes may be hidden from another.
   */
  static String neighbourhood() {
    try {
      Path pids = Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
      return bootId() + " " + pids + " " + Files.getOwner(Path.of("/proc/self")).getName();
    } catch (IOException e) {
      return "";
    }
  }

  /** Without a look-up, which could hang. */
  static String hostName() {
    try {
      return Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
    } catch (IOException e) {
      return System.getenv().getOrDefault("HOSTNAME", "an unknown host");
    }
  }

  private static String bootId() throws IOException {
    return Files.readAllLines(BOOT_ID).get(0);
  }
}
