package io.tapelake.benchmarks;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
import io.tapelake.compaction.Task;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Runs one rewrite in a JVM of its own, as {@code maintain} would, and replies with its cost. */
public final class RewriteMain {
  static final String DONE = "done ";

  /** The task of this name that is due for the table at that time. */
  public record Order(
      CatalogSettings catalog, String task, String table, Instant now, int buckets, String scratch)
      implements Serializable {}

  private RewriteMain() {}

  public static void main(String[] arguments) {
    try {
      run((Order) new ObjectInputStream(System.in).readObject());
      System.exit(0);
    } catch (Exception | VirtualMachineError e) {
      ChildFlink.fail(e);
    }
  }

  private static void run(Order order) throws IOException {
    CompactionSettings settings =
        new CompactionSettings(
            512L << 20,
            order.buckets(),
            order.buckets(),
            Duration.ZERO,
            Duration.ZERO,
            Path.of(order.scratch()));
    try (Lake lake = Lake.open(order.catalog())) {
      Task task =
          new Compaction(lake, settings)
              .due(order.now()).stream()
                  .filter(
                      due -> due.name().equals(order.task()) && due.subject().equals(order.table()))
                  .findFirst()
                  .orElseThrow();
      System.err.println(task.work().get());
    }

    String peak =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("VmHWM"))
            .findFirst()
            .orElseThrow();
    System.out.println(DONE + Long.parseLong(peak.replaceAll("\\D", "")) / 1024);
  }
}
