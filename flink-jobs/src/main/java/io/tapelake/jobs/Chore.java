package io.tapelake.jobs;

import io.tapelake.executions.Executions;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.LocationSweep;
import java.time.Duration;

/** The tasks of the {@link DeriveJob}. Each finds in the lake where it left off. */
enum Chore {
  EXECUTIONS("derive-executions", "Update executions", Duration.ofMillis(150)),
  COMMITS("derive-commits", "Copy commits", Duration.ofMillis(250)),
  LOCATIONS("derive-locations", "Record locations", Duration.ofSeconds(2));

  enum Outcome {
    IDLE,
    WORKED,
    MORE_TO_DO
  }

  /** Does what is due, if anything. */
  interface Round {
    Outcome run();
  }

  private final String uid;
  private final String title;
  private final Duration shortestPause;

  Chore(String uid, String title, Duration shortestPause) {
    this.uid = uid;
    this.title = title;
    this.shortestPause = shortestPause;
  }

  String uid() {
    return uid;
  }

  String title() {
    return title;
  }

  Duration shortestPause() {
    return shortestPause;
  }

  Round on(Lake lake) {
    return switch (this) {
      case EXECUTIONS -> {
        Executions executions = new Executions(lake);
        yield () -> executions.update() ? Outcome.MORE_TO_DO : Outcome.IDLE;
      }
      case COMMITS -> {
        Ledger ledger = new Ledger(lake);
        yield () -> ledger.copy() > 0 ? Outcome.WORKED : Outcome.IDLE;
      }
      case LOCATIONS ->
          () -> {
            new LocationSweep(lake).run();
            return Outcome.IDLE;
          };
    };
  }
}
