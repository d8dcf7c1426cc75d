package io.tapelake.deploy;

import io.tapelake.console.Console;
import io.tapelake.console.ConsoleSettings;
import io.tapelake.console.Links;
import io.tapelake.events.TapelakeException;
import java.net.URI;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The console of a home: serving it, and links to it. */
public final class HomeConsole {
  private static final int SHORTEST_SECRET = 16;

  private HomeConsole() {}

  public static void main(String[] args) {
    ServerMain.run(
        args, (home, settings) -> serve(home, LoggerFactory.getLogger(HomeConsole.class)::info));
  }

  /** Serves until the thread is interrupted or the process ends. */
  public static void serve(Home home, Consumer<String> progress) throws InterruptedException {
    home.settings().requireOwners();
    ConsoleSettings settings = settings(home.settings());
    try (ConsoleServices services = new ConsoleServices(home);
        Console console = new Console(settings, services, services, InstantSource.system())) {
      progress.accept(
          "Serving %s on port %d of %s."
              .formatted(settings.url(), console.port(), settings.bind()));
      new CountDownLatch(1).await();
    }
  }

  /** One that {@code console.url} names is taken to be, as it may be on another machine. */
  public static boolean isReachable(Home home) {
    Settings settings = home.settings();
    return isNamed(settings)
        || (settings.has(Key.CONSOLE_PORT) && new LocalConsole(home, settings).isListening());
  }

  /** A link that signs the owner in, once, and opens this path. A person's has no token. */
  public static String link(Home home, String path) {
    if (!isReachable(home)) {
      throw home.settings().isLocal(Service.FLINK)
          ? home.notRunning("the console is not running")
          : new TapelakeException(
              "Cannot find the console: run `tapelake console serve`, or set console.url.");
    }

    Settings settings = home.settings();
    return settings.isPersonal()
        ? settings.values().address(Key.CONSOLE_URL.text()) + path
        : Links.to(settings(settings), path, Instant.now());
  }

  static ConsoleSettings settings(Settings settings) {
    Values values = settings.values();
    if (!settings.has(Key.CONSOLE_PORT) || !settings.has(Key.CONSOLE_SECRET)) {
      throw new TapelakeException(
          "Cannot use the console without console.port and console.secret: set them, or run"
              + " `tapelake up`.");
    }

    String bind = values.text(Key.CONSOLE_BIND);
    if (!isNamed(settings) && !bind.equals(Settings.LOOPBACK)) {
      throw values.bad(Key.CONSOLE_BIND, "set console.url too, as no other host name is answered");
    }

    int port = settings.port(Key.CONSOLE_PORT);
    URI url =
        isNamed(settings)
            ? values.address(Key.CONSOLE_URL.text())
            : URI.create("http://" + bind + ":" + port);
    if (!url.getPath().isEmpty() || url.getFragment() != null) {
      throw values.bad(Key.CONSOLE_URL, "the address may hold no path");
    }

    String secret = settings.secret(Key.CONSOLE_SECRET);
    if (secret.length() < SHORTEST_SECRET) {
      throw new TapelakeException(
          "Cannot use console.secret: it has under " + SHORTEST_SECRET + " characters.");
    }

    return new ConsoleSettings(bind, port, url, secret);
  }

  private static boolean isNamed(Settings settings) {
    return !settings.values().text(Key.CONSOLE_URL).isEmpty();
  }
}
