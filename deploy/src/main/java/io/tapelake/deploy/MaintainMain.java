package io.tapelake.deploy;

import io.tapelake.maintenance.Lease;
import io.tapelake.maintenance.Request;
import io.tapelake.maintenance.Result;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of {@code maintain} that the scheduler has started. It ends if the scheduler does. */
final class MaintainMain {
  private static final Logger LOG = LoggerFactory.getLogger(MaintainMain.class);

  private MaintainMain() {}

  public static void main(String[] args) {
    // JDBC passes timestamps through the default zone, which must have no skipped hours.
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    LowPriority.lowerOwnSession();
    ServerMain.run(args, MaintainMain::run);
  }

  private static void run(Home home, Settings settings) {
    Thread tether = new Thread(() -> haltWithScheduler(home), "tapelake-tether");
    tether.setDaemon(true);
    tether.start();

    List<Result> results = new ArrayList<>();
    try (Lake lake = Lake.open(settings.catalog())) {
      Duties.scheduled(home, lake, Lease.Terms.ofThisProcess(Duration.ZERO, LOG::info))
          .run(
              Request.USUAL,
              result -> {
                LOG.info("{} {}: {}", result.outcome(), result.title(), result.detail());
                results.add(result);
              });
    }

    // Libraries may have left threads that would keep the process.
    System.exit(results.stream().anyMatch(Result::isBad) ? 1 : 0);
  }

  private static void haltWithScheduler(Home home) {
    PidFile scheduler = new PidFile(home, Scheduled.SCHEDULER);
    while (scheduler.isAlive()) {
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    }

    Runtime.getRuntime().halt(1);
  }
}
