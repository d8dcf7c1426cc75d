package io.tapelake.deploy;

import io.tapelake.console.ConsoleSettings;
import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The console as a process of the local stack. No command needs it. */
final class LocalConsole {
  static final Daemon DAEMON = new Name("console", "the console");

  private static final int TIMEOUT_MILLIS = 5_000;

  private final Home home;
  private final Settings settings;
  private final PidFile pid;

  private record Name(String id, String title) implements Daemon {}

  LocalConsole(Home home, Settings settings) {
    this.home = home;
    this.settings = settings;
    this.pid = new PidFile(home, DAEMON);
  }

  /** Where the jobs run elsewhere, so does the console. */
  boolean isWanted() {
    return settings.isLocal(Service.FLINK);
  }

  /** So that a bad value or a taken port fails before anything starts. */
  void check() {
    if (isWanted() && !pid.isAlive()) {
      HomeConsole.settings(settings);
      heapMegabytes();
      Ports.requireFree(home, settings, DAEMON, List.of(Key.CONSOLE_PORT));
    }
  }

  void start(List<Path> classPath, Consumer<String> progress) {
    Disk.delete(home.run(DAEMON));
    Process process = Jvm.console(classPath).start(home, heapMegabytes());
    long start = System.nanoTime();
    while (!isListening()) {
      if (!process.isAlive() || System.nanoTime() - start > settings.startTimeout().toNanos()) {
        throw new TapelakeException("Cannot start the console: see " + home.log(DAEMON) + ".");
      }

      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }

    progress.accept("Started the console. `tapelake console` prints a link that signs you in.");
  }

  /** Empty unless {@code up} has started it. */
  Optional<ServiceStatus> status() {
    if (!pid.exists()) {
      return Optional.empty();
    }

    String state = "died";
    if (pid.isAlive()) {
      state = isListening() ? Probes.RUNNING : Probes.SILENT;
    }

    String address = HomeConsole.settings(settings).url().toString();
    return Optional.of(
        new ServiceStatus(
            DAEMON.id(), state.equals(Probes.RUNNING), state, address, home.log(DAEMON)));
  }

  boolean isListening() {
    ConsoleSettings console = HomeConsole.settings(settings);
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      InetAddress bound = InetAddress.getByName(console.bind());
      InetAddress address = bound.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bound;
      socket.connect(new InetSocketAddress(address, console.port()), TIMEOUT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private long heapMegabytes() {
    return settings.values().megabytes(Key.CONSOLE_HEAP, 128);
  }
}
