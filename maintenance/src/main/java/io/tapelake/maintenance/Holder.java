package io.tapelake.maintenance;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The latest run, and its process. It is stored as JSON, so its components keep their names.
 *
 * @param run counts from 1
 * @param outcome null until it gives the lease back
 */
record Holder(
    long run,
    String command,
    String host,
    String neighbourhood,
    long pid,
    String processStart,
    long startedMillis,
    @Nullable Outcome outcome) {
  static final String KEY = "tapelake.run";

  static Holder thisProcess(long run, String command, Instant now) {
    ProcessHandle self = ProcessHandle.current();
    return new Holder(
        run,
        command,
        ProcessStart.hostName(),
        ProcessStart.neighbourhood(),
        self.pid(),
        ProcessStart.of(self).orElse(""),
        now.toEpochMilli(),
        null);
  }

  Holder ended(Outcome how) {
    return new Holder(run, command, host, neighbourhood, pid, processStart, startedMillis, how);
  }

  Instant startedAt() {
    return Instant.ofEpochMilli(startedMillis);
  }

  /** False for a process that this one could not see if it were alive. */
  boolean knownToBeDead() {
    return !neighbourhood.isEmpty()
        && neighbourhood.equals(ProcessStart.neighbourhood())
        && !ProcessHandle.of(pid).flatMap(ProcessStart::of).equals(Optional.of(processStart));
  }

  String title() {
    return "run %d (%s, process %d on %s)".formatted(run, command, pid, host);
  }
}
