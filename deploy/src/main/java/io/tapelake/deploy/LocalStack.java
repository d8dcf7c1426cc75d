package io.tapelake.deploy;

import io.tapelake.alerting.Rules;
import io.tapelake.events.TapelakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Kafka, the REST catalog, Flink and Trino, each a process of its own on loopback.
 *
 * <p>All that is known of them is kept in the home, so one process can start them and another stop
 * them. A server that the settings place outside is used and checked, and never started or stopped.
 */
public final class LocalStack {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
  private static final List<Service> ALL = List.of(Service.values());

  private final Home home;
  private final Jdks jdks;

  public LocalStack(Home home) {
    this(home, Jdks.ofThisMachine());
  }

  LocalStack(Home home, Jdks jdks) {
    this.home = home;
    this.jdks = jdks;
  }

  /**
   * Starts the servers that are not running and creates the topics and tables that are missing.
   * Returns once the jobs run and Trino can query the tables. On failure it stops the servers that
   * it started, unless only a job is at fault.
   */
  public void up(Consumer<String> progress) {
    HomeLock.holding(home, progress, () -> start(progress));
  }

  /** Stops the servers and keeps their data. It works even if the settings cannot be read. */
  public void down(Consumer<String> progress) {
    String idle = "Nothing is running in " + home + ".";
    if (!Files.isDirectory(home.run())) {
      progress.accept(idle);
      return;
    }

    HomeLock.holding(
        home,
        progress,
        () -> {
          List<Service> alive = ALL.stream().filter(this::isAlive).toList();
          progress.accept(alive.isEmpty() ? idle : "Stopping " + Service.titles(alive));
          Disk.delete(readyMark());
          stop(ALL);
        });
  }

  /** Asks each server how it is. */
  public List<ServiceStatus> status() {
    Settings settings = home.settings();
    Probes probes = new Probes(settings);
    List<ServiceStatus> statuses = new ArrayList<>();
    for (Service service : ALL) {
      boolean isLocal = settings.isLocal(service);
      boolean hasAddress = !isLocal || settings.has(service.port());
      String state;
      if (isLocal && !isAlive(service)) {
        state = new PidFile(home, service).exists() ? "died" : "stopped";
      } else {
        state = hasAddress ? probes.state(service) : Probes.SILENT;
      }

      statuses.add(
          new ServiceStatus(
              service.id(),
              state.equals(Probes.RUNNING),
              state,
              hasAddress ? settings.address(service) : "",
              home.log(service)));
    }

    return List.copyOf(statuses);
  }

  /** Whether {@link #requireRunning} would pass. */
  public boolean isRunning() {
    List<Service> needed = needed();
    return needed.isEmpty()
        || (needed.stream().allMatch(this::isAlive) && Files.exists(readyMark()));
  }

  /**
   * Checks that {@link #up} has finished and that the local processes are alive. It asks no server.
   *
   * @throws TapelakeException telling the user to run {@code up}
   */
  public void requireRunning() {
    if (isRunning()) {
      return;
    }

    List<Service> needed = needed();
    List<Service> dead = needed.stream().filter(service -> !isAlive(service)).toList();
    if (dead.isEmpty()) {
      throw home.notRunning("it has not finished starting");
    }

    String subject = Service.titles(dead) + (dead.size() == 1 ? " is" : " are");
    throw home.notRunning((dead.equals(ALL) ? "it is" : subject) + " not running");
  }

  /** With an outside Kafka the archive job may be running anywhere, so Flink is not insisted on. */
  private List<Service> needed() {
    Settings settings = home.settings();
    return ALL.stream()
        .filter(settings::isLocal)
        .filter(service -> service != Service.FLINK || settings.isLocal(Service.KAFKA))
        .toList();
  }

  private void start(Consumer<String> progress) {
    Settings settings = Setup.complete(home);
    Rules.in(home.rulesFile());
    List<Service> local = ALL.stream().filter(settings::isLocal).toList();
    List<Service> missing = local.stream().filter(service -> !isAlive(service)).toList();
    checkUnchanged(settings, local.stream().filter(this::isAlive).toList(), progress);
    if (missing.isEmpty() && !local.isEmpty() && Files.exists(readyMark())) {
      new Readiness(home, settings).await(step -> {}, progress);
      progress.accept("The stack in " + home + " is already running.");
      return;
    }

    missing.forEach(service -> Ports.requireFree(home, settings, service));
    List<Jvm> jvms = layOut(settings, missing);
    Disk.delete(readyMark());
    try {
      if (!missing.isEmpty()) {
        progress.accept("Starting " + Service.titles(missing) + " in " + home);
      }

      jvms.forEach(jvm -> jvm.start(home, settings));
      new Readiness(home, settings).await(progress, progress);
      Disk.write(readyMark(), "");
    } catch (Readiness.JobFailure e) {
      // The cure may well be a line of SQL.
      Disk.write(readyMark(), "");
      throw e;
    } catch (RuntimeException e) {
      try {
        stop(missing);
      } catch (RuntimeException another) {
        e.addSuppressed(another);
      }

      throw e;
    }
  }

  private void checkUnchanged(Settings settings, List<Service> alive, Consumer<String> progress) {
    List<Service> behind =
        alive.stream()
            .filter(service -> Files.exists(home.settingsDigest(service)))
            .filter(service -> !Disk.read(home.settingsDigest(service)).equals(settings.digest()))
            .toList();
    String advice =
        "The settings have changed since %s started: run `down` and `up` to apply them.";
    for (Service service : behind) {
      int port = settings.port(service.port());
      if (!Probes.accepts(port)) {
        throw new TapelakeException(
            ("Cannot reach %s on port %d. " + advice).formatted(service.title(), port, "it"));
      }
    }

    if (!behind.isEmpty()) {
      progress.accept(advice.formatted(Service.titles(behind)));
    }
  }

  private List<Jvm> layOut(Settings settings, List<Service> services) {
    List<Jvm> jvms = new ArrayList<>();
    services.forEach(service -> Disk.delete(home.run(service)));
    // Trino is first, as it takes longest and has most that can be missing.
    if (services.contains(Service.TRINO)) {
      Path jdk = jdks.forTrino(home, settings);
      jvms.add(new TrinoFiles(TrinoFiles.checkout()).write(home, settings, jdk));
    }

    if (services.stream().anyMatch(service -> service != Service.TRINO)) {
      Jars jars = new Jars(home);
      List<Path> classPath = jars.copy(System.getProperty("java.class.path"));
      if (ALL.stream().noneMatch(this::isAlive)) {
        jars.keepOnly(classPath);
      }

      for (Jvm jvm : List.of(Jvm.kafka(classPath), Jvm.catalog(classPath), Jvm.flink(classPath))) {
        if (services.contains(jvm.service())) {
          jvms.add(jvm);
        }
      }
    }

    return jvms;
  }

  /** Flink and Trino go first, so that they do not fill their logs with the loss of the others. */
  private void stop(List<Service> services) {
    for (List<Service> group :
        List.of(List.of(Service.FLINK, Service.TRINO), List.of(Service.KAFKA, Service.CATALOG))) {
      List<PidFile> pids =
          group.stream().filter(services::contains).map(one -> new PidFile(home, one)).toList();
      if (!end(pids, ProcessHandle::destroy) && !end(pids, ProcessHandle::destroyForcibly)) {
        List<Service> stuck = group.stream().filter(this::isAlive).toList();
        throw new TapelakeException(
            "Cannot stop " + Service.titles(stuck) + ": see the pid files in " + home.run() + ".");
      }

      pids.forEach(PidFile::delete);
    }
  }

  private static boolean end(List<PidFile> pids, Consumer<ProcessHandle> signal) {
    pids.forEach(pid -> pid.process().ifPresent(signal));
    long start = System.nanoTime();
    while (pids.stream().anyMatch(PidFile::isAlive)) {
      if (System.nanoTime() - start > STOP_TIMEOUT.toNanos()) {
        return false;
      }

      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }

    return true;
  }

  private boolean isAlive(Service service) {
    return new PidFile(home, service).isAlive();
  }

  /** Exists once {@code up} has finished, until a server is started or stopped. */
  private Path readyMark() {
    return home.run().resolve("ready");
  }
}
