package io.tapelake.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Makes scheduled maintenance yield the CPU to feeds, jobs and queries, which cannot wait. */
final class LowPriority {
  private static final String NICENESS = "10";
  private static final Path NICE = Path.of("/usr/bin/nice");
  private static final Path AUTOGROUP = Path.of("/proc/self/autogroup");

  private LowPriority() {}

  /** What to put before a command. It keeps the pid. */
  static List<String> prefix() {
    return Files.isExecutable(NICE) ? List.of(NICE.toString(), "-n", NICENESS) : List.of();
  }

  /**
   * Linux may share the CPU evenly among sessions, whatever their processes' niceness. Each server
   * has a session of its own.
   */
  static void lowerOwnSession() {
    try {
      if (Files.exists(AUTOGROUP) && isSessionLeader()) {
        Files.writeString(AUTOGROUP, NICENESS, StandardOpenOption.WRITE);
      }
    } catch (IOException e) {
      LoggerFactory.getLogger(LowPriority.class)
          .info("Cannot lower the priority: {}", e.toString());
    }
  }

  // Without setsid, the session is that of the user's terminal.
  private static boolean isSessionLeader() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String session = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[3];
    return Long.parseLong(session) == ProcessHandle.current().pid();
  }
}
