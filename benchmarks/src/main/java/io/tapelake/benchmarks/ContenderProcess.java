package io.tapelake.benchmarks;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import org.apache.iceberg.Table;

/** A contender's JVM, which runs {@link ContenderMain}. */
final class ContenderProcess implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Contender contender;
  private final long launchNanos;
  private final ChildJvm jvm;
  private boolean isCold = true;

  ContenderProcess(Contender contender, List<String> moreFlags, Path scratch) throws IOException {
    this.contender = contender;
    this.launchNanos = System.nanoTime();
    this.jvm = new ChildJvm(ContenderMain.class, contender.name(), moreFlags, scratch);
  }

  /**
   * Runs a new job until the table has this many rows. The first pass is charged from the launch of
   * the process, and a later one from the request to build its job.
   */
  Cost pass(Setup setup, Table table, long rows) throws IOException, InterruptedException {
    Duration cpuBefore = isCold ? Duration.ZERO : jvm.cpu();
    long start = isCold ? launchNanos : System.nanoTime();
    this.isCold = false;
    jvm.request(setup);
    if (!awaitRows(table, rows, setup.commitInterval().plus(PATIENCE))) {
      throw failure("it stopped at " + Output.rowCount(table) + " of " + rows + " rows");
    }

    Duration cpu = jvm.cpu().minus(cpuBefore);
    Duration wall = Duration.ofNanos(System.nanoTime() - start);

    jvm.request(ContenderMain.STOP);
    Optional<String> reply = jvm.reply(ContenderMain.STOPPED);
    if (reply.isEmpty()) {
      throw failure("it died while its job was being stopped");
    }

    Scanner heap = new Scanner(reply.get());
    return new Cost(cpu, wall, heap.nextLong(), heap.nextLong());
  }

  @Override
  public void close() throws IOException {
    jvm.close();
  }

  private TapelakeException failure(String cause) throws IOException {
    return new TapelakeException(
        "Cannot measure '" + contender.label() + "': " + cause + ".\n" + jvm.log());
  }

  private boolean awaitRows(Table table, long rows, Duration patience) throws InterruptedException {
    long stored = 0;
    long lastGrowth = System.nanoTime();
    while (stored < rows) {
      if (jvm.endsWithin(POLL) || System.nanoTime() - lastGrowth > patience.toNanos()) {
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
