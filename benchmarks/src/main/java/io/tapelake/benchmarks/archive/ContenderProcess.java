package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.ChildJvm;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Table;

/** A contender's JVM, which runs {@link ContenderMain}. */
final class ContenderProcess implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Contender contender;
  private final ChildJvm jvm;

  ContenderProcess(Contender contender, List<String> moreFlags, Path scratch) throws IOException {
    this.contender = contender;
    this.jvm = new ChildJvm(ContenderMain.class, contender.name(), moreFlags, scratch);
  }

  /** Returns once a new job is running. */
  void start(Setup setup) throws IOException {
    jvm.request(setup);
    reply(ContenderMain.RUNNING, "started");
  }

  void awaitRows(Table table, long rows) throws IOException, InterruptedException {
    long stored = 0;
    long lastGrowth = System.nanoTime();
    while (stored < rows) {
      if (jvm.endsWithin(POLL) || System.nanoTime() - lastGrowth > PATIENCE.toNanos()) {
        throw failure("it stopped at " + stored + " of " + rows + " rows");
      }

      table.refresh();
      if (Output.rowCount(table) > stored) {
        stored = Output.rowCount(table);
        lastGrowth = System.nanoTime();
      }
    }
  }

  /** Ends the job, and returns the most heap that a collection left in use while it ran. */
  long stop() throws IOException {
    jvm.request(ContenderMain.STOP);
    return Long.parseLong(reply(ContenderMain.STOPPED, "stopped"));
  }

  Duration cpu() {
    return jvm.cpu();
  }

  @Override
  public void close() throws IOException {
    jvm.close();
  }

  private String reply(String start, String stage) throws IOException {
    Optional<String> reply = jvm.reply(start);
    if (reply.isEmpty()) {
      throw failure("it died while its job was being " + stage);
    }

    return reply.get();
  }

  private TapelakeException failure(String cause) throws IOException {
    return new TapelakeException(
        "Cannot measure '" + contender.label() + "': " + cause + ".\n" + jvm.log());
  }
}
