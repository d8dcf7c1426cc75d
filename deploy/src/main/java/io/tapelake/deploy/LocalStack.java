package io.tapelake.deploy;

import io.tapelake.alerting.Rules;
import io.tapelake.events.TapelakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Kafka, the REST catalog, Flink and Trino, each a process of its own on loopback, with the
 * scheduler of their maintenance and the console.
 *
 * <p>All that is known of them is kept in the home, so one process can start them and another stop
 * them. A server that the settings place outside is used and checked, and never started or stopped.
 */
public final class LocalStack {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
  private static final List<Service> ALL = List.of(Service.values());
  // Each before what it uses, so that it neither fails nor fills its log with their loss.
  private static final List<List<Daemon>> STOP_ORDER =
      List.of(
          List.of(Scheduled.SCHEDULER, LocalConsole.DAEMON),
          List.of(Scheduled.RUN),
          List.of(Service.FLINK, Service.TRINO),
          List.of(Service.KAFKA, Service.CATALOG));
  private static final long SCHEDULER_MEGABYTES = 512;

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
          List<Daemon> all = new ArrayList<>(ALL);
          all.addAll(List.of(Scheduled.values()));
          all.add(LocalConsole.DAEMON);
          List<Daemon> alive = all.stream().filter(this::isAlive).toList();
          progress.accept(alive.isEmpty() ? idle : "Stopping " + Service.titles(alive));
          Disk.delete(readyMark());
          stop(all);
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

    PidFile scheduler = new PidFile(home, Scheduled.SCHEDULER);
    if (scheduler.exists()) {
      boolean isAlive = scheduler.isAlive();
      statuses.add(
          new ServiceStatus(
              Scheduled.SCHEDULER.id(),
              isAlive,
              isAlive ? Probes.RUNNING : "died",
              "",
              home.log(Scheduled.SCHEDULER)));
    }

    new LocalConsole(home, settings).status().ifPresent(statuses::add);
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
    boolean isScheduled = isScheduled(settings);
    LocalConsole console = new LocalConsole(home, settings);
    console.check();
    List<Service> local = ALL.stream().filter(settings::isLocal).toList();
    List<Service> missing = local.stream().filter(service -> !isAlive(service)).toList();
    checkUnchanged(settings, local.stream().filter(this::isAlive).toList(), progress);
    if (missing.isEmpty() && !local.isEmpty() && Files.exists(readyMark())) {
      new Readiness(home, settings).await(step -> {}, progress);
      progress.accept("The stack in " + home + " is already running.");
      accompany(isScheduled, console, progress);
      return;
    }

    missing.forEach(service -> Ports.requireFree(home, settings, service));
    Map<Service, Jvm> jvms = layOut(settings, missing);
    Disk.delete(readyMark());
    try {
      if (!missing.isEmpty()) {
        progress.accept("Starting " + Service.titles(missing) + " in " + home);
      }

      jvms.forEach(
          (service, jvm) -> {
            Disk.write(home.settingsDigest(service), settings.digest());
            jvm.start(home, settings.heapMegabytes(service));
          });
      new Readiness(home, settings).await(progress, progress);
      Disk.write(readyMark(), "");
    } catch (Readiness.JobFailure e) {
      // The cure may well be a line of SQL.
      Disk.write(readyMark(), "");
      accompany(isScheduled, console, progress);
      throw e;
    } catch (RuntimeException e) {
      try {
        stop(missing);
      } catch (RuntimeException another) {
        e.addSuppressed(another);
      }

      throw e;
    }

    accompany(isScheduled, console, progress);
  }

  /** Where the jobs run elsewhere, so does maintenance. A bad value fails here, and not unseen. */
  private static boolean isScheduled(Settings settings) {
    MaintainSettings maintain = new MaintainSettings(settings);
    maintain.heapMegabytes();
    maintain.closeAfter();
    return maintain.interval().isPresent() && settings.isLocal(Service.FLINK);
  }

  /** The servers do not need these, so they stay up if one of these cannot start. */
  private void accompany(boolean isScheduled, LocalConsole console, Consumer<String> progress) {
    schedule(isScheduled, progress);
    if (!console.isWanted()) {
      stop(List.of(LocalConsole.DAEMON));
    } else if (!isAlive(LocalConsole.DAEMON)) {
      console.start(copyJars(), progress);
    }
  }

  private void schedule(boolean isWanted, Consumer<String> progress) {
    boolean wasAlive = isAlive(Scheduled.SCHEDULER);
    if (isWanted && wasAlive) {
      return;
    }

    stop(List.of(Scheduled.values()));
    if (isWanted) {
      Disk.delete(home.run(Scheduled.SCHEDULER));
      Jvm.scheduler(copyJars()).start(home, SCHEDULER_MEGABYTES);
      progress.accept("Started the scheduler of `maintain`");
    } else if (wasAlive) {
      progress.accept("Stopped the scheduler of `maintain`");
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

  private Map<Service, Jvm> layOut(Settings settings, List<Service> services) {
    Map<Service, Jvm> jvms = new LinkedHashMap<>();
    services.forEach(service -> Disk.delete(home.run(service)));
    // Trino is first, as it takes longest and has most that can be missing.
    if (services.contains(Service.TRINO)) {
      Path jdk = jdks.forTrino(home, settings);
      jvms.put(Service.TRINO, new TrinoFiles(TrinoJars.installed()).write(home, settings, jdk));
    }

    if (services.stream().anyMatch(service -> service != Service.TRINO)) {
      List<Path> classPath = copyJars();
      if (ALL.stream().noneMatch(this::isAlive)) {
        // They would go on with the jars of an earlier build.
        stop(List.of(Scheduled.SCHEDULER, Scheduled.RUN, LocalConsole.DAEMON));
        new Jars(home).keepOnly(classPath);
      }

      jvms.put(Service.KAFKA, Jvm.kafka(classPath));
      jvms.put(Service.CATALOG, Jvm.catalog(classPath));
      jvms.put(Service.FLINK, Jvm.flink(classPath));
      jvms.keySet().retainAll(services);
    }

    return jvms;
  }

  private List<Path> copyJars() {
    return new Jars(home).copy(System.getProperty("java.class.path"));
  }

  private void stop(List<? extends Daemon> services) {
    for (List<Daemon> group : STOP_ORDER) {
      List<PidFile> pids =
          group.stream().filter(services::contains).map(one -> new PidFile(home, one)).toList();
      if (!end(pids, ProcessHandle::destroy) && !end(pids, ProcessHandle::destroyForcibly)) {
        List<Daemon> stuck = group.stream().filter(this::isAlive).toList();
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

  private boolean isAlive(Daemon service) {
    return new PidFile(home, service).isAlive();
  }

  /** Exists once {@code up} has finished, until a server is started or stopped. */
  private Path readyMark() {
    return home.run().resolve("ready");
  }
}
