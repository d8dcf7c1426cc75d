package io.tapelake.benchmarks.stack;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a stack's processes use, from Linux and jcmd. A figure that cannot be had is NaN. */
final class Processes {
  static final List<String> SERVERS =
      List.of("kafka", "catalog", "flink", "trino", "console", "scheduler");
  static final String MAINTAIN = "maintain";

  private static final double TICKS_A_SECOND = 100;
  private static final Pattern RESIDENT = Pattern.compile("VmRSS:\\s+(\\d+) kB");
  private static final Pattern TOTAL = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

  private static final String NOT_COLLECTED = "pre-dump GC was skipped";
  private static final int ATTEMPTS = 10;

  private final Path pidFiles;
  private final Path logs;

  /** The CPU-seconds that each process had used at one moment. */
  record Cpu(long nanos, Map<String, Double> seconds) {
    /** As a percentage of the whole machine. */
    double shareSince(Cpu earlier, String name) {
      double used = seconds.getOrDefault(name, 0.0) - earlier.seconds.getOrDefault(name, 0.0);
      double cores = Runtime.getRuntime().availableProcessors();
      return 100 * used / (cores * (nanos - earlier.nanos) / 1e9);
    }
  }

  Processes(Path home) {
    this.pidFiles = home.resolve("run");
    this.logs = home.resolve("logs");
  }

  Cpu cpu() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    seconds.put("feeds and probes", ownSeconds(read(Path.of("/proc/self/stat"))));
    SERVERS.forEach(name -> seconds.put(name, ownSeconds(proc(name, "stat"))));
    // Runs that have ended are counted with the scheduler's children.
    double running = ownSeconds(proc(MAINTAIN, "stat"));
    double ended = seconds(proc("scheduler", "stat"), 16);
    seconds.put(MAINTAIN, (Double.isNaN(running) ? 0 : running) + ended);
    return new Cpu(System.nanoTime(), seconds);
  }

  double residentMebibytes(String name) {
    return find(RESIDENT, proc(name, "status")) / 1024;
  }

  /** Makes the server collect all of its garbage, which stops it for a moment. */
  double liveHeapMebibytes(String name) {
    for (int i = 0; i < ATTEMPTS; i++) {
      long skipped = skippedCollections(name);
      double heap = heapMebibytes(name);
      if (skippedCollections(name) == skipped) {
        return heap;
      }
    }

    return Double.NaN;
  }

  // A JVM does not collect while native code holds an array, and says so only in its own log.
  private long skippedCollections(String name) {
    return read(logs.resolve(name + ".log")).lines().filter(l -> l.contains(NOT_COLLECTED)).count();
  }

  private double heapMebibytes(String name) {
    Optional<String> pid = pid(name);
    if (pid.isEmpty()) {
      return Double.NaN;
    }

    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    try {
      Process process =
          new ProcessBuilder(jcmd, pid.get(), "GC.class_histogram")
              .redirectErrorStream(true)
              .start();
      String classes = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      return find(TOTAL, classes) / (1 << 20);
    } catch (IOException e) {
      return Double.NaN;
    }
  }

  void requireAlive() {
    List<String> dead =
        SERVERS.stream()
            .filter(name -> pid(name).isPresent() && Double.isNaN(residentMebibytes(name)))
            .toList();
    if (!dead.isEmpty()) {
      throw new TapelakeException("Cannot go on, as these servers have died: " + dead);
    }
  }

  private static double ownSeconds(String stat) {
    return seconds(stat, 14);
  }

  /** The user time in this field, as proc(5) numbers them, and the system time in the next. */
  private static double seconds(String stat, int field) {
    if (stat.isEmpty()) {
      return Double.NaN;
    }

    String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    long ticks = Long.parseLong(fromThird[field - 3]) + Long.parseLong(fromThird[field - 2]);
    return ticks / TICKS_A_SECOND;
  }

  private static double find(Pattern number, String text) {
    Matcher found = number.matcher(text);
    return found.find() ? Double.parseDouble(found.group(1)) : Double.NaN;
  }

  private String proc(String name, String file) {
    return pid(name).map(pid -> read(Path.of("/proc", pid, file))).orElse("");
  }

  private Optional<String> pid(String name) {
    return read(pidFiles.resolve(name + ".pid")).lines().findFirst();
  }

  // A process may end at any moment.
  private static String read(Path file) {
    try {
      return Files.readString(file, StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }
}
