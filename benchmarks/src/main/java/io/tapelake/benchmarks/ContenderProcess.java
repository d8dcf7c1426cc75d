package io.tapelake.benchmarks;

import io.tapelake.events.TapelakeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Table;

/** A contender's JVM, which runs {@link ContenderMain}. */
final class ContenderProcess implements AutoCloseable {
  /** The local stack's flags for Flink, with the heap that the benchmark allows. */
  private static final List<String> JVM_FLAGS =
      List.of(
          "-Xmx2g",
          "-XX:+UseParallelGC",
          "-XX:+ExitOnOutOfMemoryError",
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
          "--add-opens=java.base/java.nio=ALL-UNNAMED",
          "--add-opens=java.base/java.util=ALL-UNNAMED",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

  private static final long POLL_MILLIS = 50;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Contender contender;
  private final Path log;
  private final long launchNanos;
  private final Process process;
  private final ObjectOutputStream requests;
  private final BufferedReader replies;
  private boolean isCold = true;

  ContenderProcess(Contender contender, List<String> moreFlags, Path scratch) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(JVM_FLAGS);
    command.addAll(moreFlags);
    command.add("-Djava.io.tmpdir=" + scratch);
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(ContenderMain.class.getName(), contender.name()));
    this.contender = contender;
    this.log = scratch.resolve(contender + ".log");
    this.launchNanos = System.nanoTime();
    this.process = new ProcessBuilder(command).redirectError(log.toFile()).start();
    this.requests = new ObjectOutputStream(process.getOutputStream());
    this.replies = process.inputReader(StandardCharsets.UTF_8);
  }

  /**
   * Runs a new job until the table has this many rows. The first pass is charged from the launch of
   * the process, and a later one from the request to build its job.
   */
  Cost pass(Setup setup, Table table, long rows) throws IOException, InterruptedException {
    Duration cpuBefore = isCold ? Duration.ZERO : cpu();
    long start = isCold ? launchNanos : System.nanoTime();
    this.isCold = false;
    // Not an argument, which anyone could see: it holds the catalog's secret.
    request(setup);
    if (!awaitRows(table, rows, setup.commitInterval().plus(PATIENCE))) {
      throw failure("it stopped at " + Output.rowCount(table) + " of " + rows + " rows");
    }

    Duration cpu = cpu().minus(cpuBefore);
    Duration wall = Duration.ofNanos(System.nanoTime() - start);
    request(ContenderMain.STOP);
    // The JVM itself may print lines too.
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.startsWith(ContenderMain.STOPPED)) {
        Scanner heap = new Scanner(line.substring(ContenderMain.STOPPED.length()));
        return new Cost(cpu, wall, heap.nextLong(), heap.nextLong());
      }
    }

    throw failure("it died while its job was being stopped");
  }

  @Override
  public void close() throws IOException {
    try {
      // An orderly exit lets a profiler write its file.
      requests.close();
      process.waitFor(30, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      process.destroyForcibly();
    }
  }

  private Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private void request(Object request) throws IOException {
    requests.writeObject(request);
    requests.flush();
  }

  private TapelakeException failure(String cause) throws IOException {
    return new TapelakeException(
        "Cannot measure '" + contender.label() + "': " + cause + ".\n" + Files.readString(log));
  }

  private boolean awaitRows(Table table, long rows, Duration patience) throws InterruptedException {
    long stored = 0;
    long lastGrowth = System.nanoTime();
    while (stored < rows) {
      if (process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)
          || System.nanoTime() - lastGrowth > patience.toNanos()) {
        return false;
      }

      table.refresh();
      if (Output.rowCount(table) > stored) {
        stored = Output.rowCount(table);
        lastGrowth = System.nanoTime();
      }
    }

    return true;
  }
}
