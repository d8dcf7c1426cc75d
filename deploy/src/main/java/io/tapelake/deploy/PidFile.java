package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import io.tapelake.maintenance.ProcessStart;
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
  private final Home home;
  private final Path file;

  PidFile(Home home, Daemon service) {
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
    return ProcessStart.of(process)
        .map(start -> process.pid() + "\n" + start + "\n" + home.realPath() + "\n");
  }
}
