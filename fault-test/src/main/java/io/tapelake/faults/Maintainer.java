package io.tapelake.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Starts real {@code maintain} processes, one at a time, and kills them in their tasks. */
final class Maintainer {
  private static final Pattern STARTED = Pattern.compile("Running ((\\w+) [^:]*): .*");
  private static final Pattern ENDED = Pattern.compile("(\\w+),.*?,(DONE|FAILED),([0-9.]+),.*");
  private static final long PATIENCE_NANOS = 600_000_000_000L;
  private static final long POLL_MILLIS = 5;

  /** Decides, as tasks start and end, in which of them to kill. */
  interface Aim extends Predicate<String> {
    default void completed(String task) {}
  }

  private final Server process;
  private final Random random;
  private final Consumer<String> log;
  // How long the latest task of each name took, and so when a kill can still hit the next.
  private final Map<String, Integer> millis = new HashMap<>();

  Maintainer(Server process, Random random, Consumer<String> log) {
    this.process = process;
    this.random = random;
    this.log = log;
  }

  /** Runs these tasks, or all for none, and fails unless they all succeed. */
  void complete(Collection<String> only) throws IOException, InterruptedException {
    run(only, task -> false, PATIENCE_NANOS);
    Integer status = process.exitStatus();
    if (status == null || status != 0) {
      throw new TapelakeException(
          "Cannot go on: maintain has failed without being killed; see " + process.log() + ".");
    }
  }

  /**
   * Returns once the process has ended or is killed.
   *
   * @param nanos when to kill it in any case, whatever it is doing
   * @return the name of the task in which it was killed, if any
   */
  @Nullable String run(Collection<String> only, Aim aim, long nanos)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(List.of("--early", "--wait=0", "--format=csv"));
    only.forEach(task -> options.add("--only=" + task));
    process.startWith(options);
    long end = System.nanoTime() + nanos;
    long killAt = end;
    String task = null;
    String title = "no task";
    int seen = 0;
    while (true) {
      Integer status = process.exitStatus();
      String[] lines = Files.readString(process.log(), ISO_8859_1).split("\n", -1);
      for (; seen < lines.length - 1; seen++) {
        Matcher started = STARTED.matcher(lines[seen]);
        Matcher ended = ENDED.matcher(lines[seen]);
        if (started.matches()) {
          task = started.group(2);
          title = started.group(1);
          killAt = aim.test(task) ? soon(task) : killAt;
        } else if (ended.matches()) {
          ended(ended, aim);
          task = null;
          title = "no task";
        }
      }

      if (status != null) {
        requireNoCrash(status, lines);
        return null;
      } else if (System.nanoTime() - killAt >= 0 && process.killIfAlive()) {
        log.accept("kill -9 of maintain in " + title);
        return task;
      }

      Thread.sleep(POLL_MILLIS);
    }
  }

  private long soon(String task) {
    return System.nanoTime() + 1_000_000L * random.nextInt(1 + millis.getOrDefault(task, 0));
  }

  private void ended(Matcher row, Aim aim) {
    log.accept(row.group());
    if (row.group(2).equals("DONE")) {
      millis.put(row.group(1), (int) (Double.parseDouble(row.group(3)) * 1000));
      aim.completed(row.group(1));
    }
  }

  // A failed task gives 1 too, but nothing else may: a dead holder's lease least of all.
  private void requireNoCrash(int status, String[] lines) {
    if (status != 0 && (status != 1 || List.of(lines).stream().noneMatch(Maintainer::isFailure))) {
      throw process.ended(status);
    }
  }

  private static boolean isFailure(String line) {
    Matcher row = ENDED.matcher(line);
    return row.matches() && row.group(2).equals("FAILED");
  }
}
