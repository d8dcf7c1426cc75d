package io.tapelake.simulator;

import io.tapelake.events.TapelakeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Plays one simulated day on loopback sockets, as feeds that {@code tapelake listen} can take.
 * Messages keep their simulated times. A listener that comes late, or comes back, can ask for all
 * that it missed. One may be open in a process at a time.
 */
public final class LiveDay implements Closeable {
  /** The keys to add to {@code tapelake.properties}. */
  public static final String SETTINGS_FILE = "feeds.properties";

  /** How many ports are used, from the first on. */
  public static final int PORTS = 6;

  private static final long POLL_MILLIS = 20;

  private final Simulation simulation;
  private final LocalDate date;
  private final Path folder;
  private final Path spool;
  private final List<MessageLog> logs = new ArrayList<>();
  private final Map<String, Outlet> outlets = new LinkedHashMap<>();

  /** How ITCH is sent. */
  public enum Transport {
    MOLDUDP64,
    SOUPBINTCP
  }

  private LiveDay(Simulation simulation, LocalDate date, Path folder) throws IOException {
    this.simulation = simulation;
    this.date = date;
    this.folder = folder;
    this.spool = Files.createTempDirectory("tapelake-simulate-");
  }

  /** The date that a live ITCH or OUCH listener gives to what it hears now. */
  public static LocalDate today() {
    return LocalDate.now(Clock.ZONE);
  }

  /**
   * Opens the sockets, and writes the reference data and the listener's settings to the folder.
   *
   * @param date should be {@link #today()}, even on a weekend
   * @param firstPort 0 for any ports that are free
   */
  public static LiveDay open(
      Simulation simulation, LocalDate date, Path folder, Transport transport, int firstPort)
      throws IOException {
    simulation.writeReference(folder);
    LiveDay day = new LiveDay(simulation, date, folder);
    try {
      day.bind(transport, firstPort);
      return day;
    } catch (IOException e) {
      day.close();
      String ports =
          firstPort == 0 ? "free ports" : "ports " + firstPort + " to " + (firstPort + PORTS - 1);
      throw new TapelakeException(
          "Cannot serve the simulated feeds on " + ports + ": " + e.getMessage(), e);
    }
  }

  /** Waits until each TCP feed has a listener. */
  public void awaitListeners(Duration patience) throws InterruptedException {
    await(Outlet::isHeard, patience, "Cannot start the day: nothing has connected to ");
  }

  /** Plays the day at so many messages a second, over all feeds, and writes its truth. */
  public DayReport play(int rate) throws IOException {
    if (rate < 1) {
      throw new TapelakeException("Cannot play " + rate + " messages a second: give 1 or more");
    }

    DayReport report = simulation.run(date, new PacedWires(logs, rate));
    logs.forEach(MessageLog::complete);
    Files.writeString(DayFiles.in(folder, date).truth(), report.truthCsv());
    return report;
  }

  /** Waits until the listeners have been sent all of the day. */
  public void awaitDelivery(Duration patience) throws InterruptedException {
    await(Outlet::isDrained, patience, "Cannot finish the day: no listener has taken the end of ");
  }

  @Override
  public void close() throws IOException {
    for (Closeable part : outlets.values()) {
      part.close();
    }

    for (Closeable part : logs) {
      part.close();
    }

    try (Stream<Path> files = Files.list(spool)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }

    Files.delete(spool);
  }

  private void bind(Transport transport, int firstPort) throws IOException {
    int step = firstPort == 0 ? 0 : 1;
    String session = simulation.session(date);
    StringBuilder settings = new StringBuilder();
    for (int venue = 0; venue < Simulation.VENUES.size(); venue++) {
      String mic = Simulation.VENUES.get(venue);
      int port = firstPort + step * 2 * venue;
      Outlet outlet =
          transport == Transport.MOLDUDP64
              ? new MoldOutlet(newLog(), session, port, port + step)
              : new SoupOutlet(newLog(), "itch", session, port);
      add(settings, "sim-itch-" + mic.toLowerCase(Locale.ROOT), outlet, "venue=" + mic);
    }

    String first = Simulation.VENUES.get(0);
    add(
        settings,
        "sim-ouch",
        new SoupOutlet(newLog(), "ouch-5.0", session, firstPort + step * 4),
        "venue=" + first,
        "channel=" + first + ".ouch.simulated");
    add(settings, "sim-fix", new FixOutlet(newLog(), firstPort + step * 5, spool, folder));
    Files.writeString(folder.resolve(SETTINGS_FILE), settings);
  }

  private MessageLog newLog() throws IOException {
    MessageLog log = new MessageLog(spool);
    logs.add(log);
    return log;
  }

  private void add(StringBuilder settings, String name, Outlet outlet, String... more) {
    outlets.put(name, outlet);
    Stream.concat(outlet.settings().stream(), Stream.of(more))
        .forEach(
            line -> settings.append("feed.").append(name).append('.').append(line).append('\n'));
  }

  private void await(Predicate<Outlet> done, Duration patience, String failure)
      throws InterruptedException {
    long start = System.nanoTime();
    while (true) {
      List<String> waiting =
          outlets.entrySet().stream()
              .filter(feed -> !done.test(feed.getValue()))
              .map(Map.Entry::getKey)
              .toList();
      if (waiting.isEmpty()) {
        return;
      } else if (System.nanoTime() - start > patience.toNanos()) {
        throw new TapelakeException(
            failure + String.join(", ", waiting) + " within " + patience.toSeconds() + " s");
      }

      Thread.sleep(POLL_MILLIS);
    }
  }
}
