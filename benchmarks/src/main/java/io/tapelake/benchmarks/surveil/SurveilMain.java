package io.tapelake.benchmarks.surveil;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.detection.Alert;
import io.tapelake.events.Origin;
import io.tapelake.jobs.BatchCluster;
import io.tapelake.jobs.surveil.SurveilJob;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Runs the job of {@code surveil} once in a JVM of its own, and replies with what it raised. */
final class SurveilMain {
  static final String DONE = "done ";

  private static final String DEFAULT_THRESHOLDS = "";

  record Order(CatalogSettings catalog, LocalDate date, int parallelism) implements Serializable {}

  /** The hash covers every field of every version of the alerts. */
  record Raised(long alerts, long hash) {
    static Raised of(List<Alert> versions) {
      return new Raised(
          versions.stream().map(Alert::alertId).distinct().count(),
          Origin.HASH.hashCharsToLong(versions.toString()));
    }

    static Raised parse(String reply) {
      String[] numbers = reply.split(" ", -1);
      return new Raised(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
    }
  }

  private SurveilMain() {}

  public static void main(String[] arguments) {
    try {
      run();
      System.exit(0);
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      LoggerFactory.getLogger(SurveilMain.class).error("Cannot go on with the job", e);
      System.exit(1);
    }
  }

  private static void run() throws IOException, ClassNotFoundException {
    Order order = (Order) new ObjectInputStream(System.in).readObject();
    try (Lake lake = Lake.open(order.catalog())) {
      Raised raised =
          Raised.of(
              new SurveilJob(order.catalog(), lake, order.date())
                  .run(List.of(DEFAULT_THRESHOLDS), BatchCluster.IN_PROCESS, order.parallelism())
                  .get(0));
      System.out.println(DONE + raised.alerts() + " " + raised.hash());
    }

    // The parent can read this process's CPU time only while it lives.
    System.in.transferTo(OutputStream.nullOutputStream());
  }
}
