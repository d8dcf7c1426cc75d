package io.tapelake.deploy;

import io.tapelake.maintenance.Lease;
import io.tapelake.tables.Lake;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The local stack's schedule. It plans in this process, which is cheap once it is warm, and starts
 * another only when there is work. It reads the settings at each look, so they need no restart.
 */
final class SchedulerMain {
  private static final Logger LOG = LoggerFactory.getLogger(SchedulerMain.class);
  private static final Duration NAP = Duration.ofSeconds(5);

  private final Home home;
  private @Nullable Lake lake;
  private Duration interval = NAP;
  private String lastFailure = "";

  private SchedulerMain(Home home) {
    this.home = home;
  }

  public static void main(String[] args) {
    ServerMain.run(args, (home, settings) -> new SchedulerMain(home).run());
  }

  private void run() throws InterruptedException {
    LOG.info("Started. Each run's tasks are in {}", home.log(Scheduled.RUN));
    long last = System.nanoTime();
    while (true) {
      Thread.sleep(Math.min(interval.toMillis(), NAP.toMillis()));
      try {
        Optional<Duration> wanted = new MaintainSettings(home.settings()).interval();
        this.interval = wanted.orElse(NAP);
        if (wanted.isPresent()
            && Duration.ofNanos(System.nanoTime() - last).compareTo(interval) >= 0) {
          last = System.nanoTime();
          look();
          this.lastFailure = "";
        }
      } catch (RuntimeException e) {
        if (!lastFailure.equals(e.toString())) {
          LOG.warn("Cannot look for work, and will try again", e);
        }

        this.lastFailure = e.toString();
      }
    }
  }

  private void look() throws InterruptedException {
    Settings settings = home.settings();
    if (lake == null) {
      this.lake = Lake.open(settings.catalog());
    }

    if (!Duties.scheduled(home, lake, Lease.Terms.ofThisProcess(Duration.ZERO, LOG::info))
        .needsRun()) {
      return;
    }

    // With whatever a killed run has left there.
    Disk.delete(home.run(Scheduled.RUN));
    Process run =
        Jvm.maintain(classPath()).start(home, new MaintainSettings(settings).heapMegabytes());
    int status = run.waitFor();
    new PidFile(home, Scheduled.RUN).delete();
    LOG.info("A run has ended with status {}", status);
  }

  private static List<Path> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry).toAbsolutePath().normalize())
        .toList();
  }
}
