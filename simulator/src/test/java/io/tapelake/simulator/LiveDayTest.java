package io.tapelake.simulator;

import static io.tapelake.simulator.DecodedDay.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.fix.FixFeed;
import io.tapelake.nasdaq.MoldFeed;
import io.tapelake.nasdaq.SoupFeed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class LiveDayTest {
  private static final Size SIZE = new Size(4, 3000, 0);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path folder;

  private final Queue<String> heard = new ConcurrentLinkedQueue<>();
  private final Queue<String> faults = new ConcurrentLinkedQueue<>();

  @ParameterizedTest
  @CsvSource({"SOUPBINTCP, false", "MOLDUDP64, true"})
  void theRealListenersHearWhatTheFilesHold(LiveDay.Transport transport, boolean late)
      throws Exception {
    List<String> expected = new ArrayList<>();
    DecodedDay files = DecodedDay.next(simulation());
    files.itch(0, event -> expected.add(summary(event)));
    files.itch(1, event -> expected.add(summary(event)));
    DecodedDay.fix(files.bytes().get(2).toByteArray())
        .forEach(event -> expected.add(summary(event)));
    files.ouch(
        event -> {
          if (!text(event, Column.EVENT_TYPE).endsWith("REQUEST")) {
            expected.add(summary(event));
          }
        });

    List<Thread> listeners = new ArrayList<>();
    try (LiveDay day = LiveDay.open(simulation(), DecodedDay.DATE, folder, transport, 0)) {
      if (late) {
        day.play(1_000_000);
        listen(listeners);
      } else {
        listen(listeners);
        day.awaitListeners(PATIENCE);
        day.play(20_000);
      }

      day.awaitDelivery(PATIENCE);
      while (heard.size() < expected.size() && faults.isEmpty()) {
        Thread.sleep(10);
      }
    } finally {
      listeners.forEach(Thread::interrupt);
      for (Thread listener : listeners) {
        listener.join();
      }
    }

    assertThat(faults).isEmpty();
    assertThat(heard.stream().sorted().toList()).isEqualTo(expected.stream().sorted().toList());
    assertThat(DayFiles.in(folder, DecodedDay.DATE).truth()).hasContent(files.report().truthCsv());
  }

  @Test
  void namesATakenPortAndFeedsThatNobodyHears() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(
              () ->
                  LiveDay.open(
                      simulation(),
                      DecodedDay.DATE,
                      folder,
                      LiveDay.Transport.SOUPBINTCP,
                      taken.getLocalPort()))
          .hasMessageStartingWith(
              "Cannot serve the simulated feeds on ports " + taken.getLocalPort());
    }

    try (LiveDay day =
        LiveDay.open(simulation(), DecodedDay.DATE, folder, LiveDay.Transport.MOLDUDP64, 0)) {
      assertThatThrownBy(() -> day.awaitListeners(Duration.ZERO))
          .hasMessage(
              "Cannot start the day: nothing has connected to sim-ouch, sim-fix within 0 s");
    }
  }

  private static Simulation simulation() {
    return new Simulation(4, DecodedDay.DATE, SIZE);
  }

  // Live ITCH and OUCH take today's date, and so perhaps another offset: hours are left out.
  private static String summary(Event event) {
    return Stream.of(
                Column.MESSAGE_TYPE,
                Column.EVENT_TYPE,
                Column.SYMBOL,
                Column.SIDE,
                Column.CLIENT_ORDER_ID,
                Column.DESK,
                Column.ALGO_ID)
            .map(column -> text(event, column))
            .toList()
        + " "
        + event.number(Column.TS_NS) % (60 * Clock.MINUTE);
  }

  private void listen(List<Thread> listeners) throws IOException {
    Path file = folder.resolve(LiveDay.SETTINGS_FILE);
    Map<String, Map<String, String>> feeds = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      String[] parts = line.split("[.=]", 4);
      feeds.computeIfAbsent(parts[1], name -> new HashMap<>()).put(parts[2], parts[3]);
    }

    feeds.forEach(
        (name, keys) -> {
          FeedSettings settings = new FeedSettings(name, keys, file);
          LiveFeed feed =
              switch (settings.text("type")) {
                case "fix" -> new FixFeed(settings);
                case "moldudp64" -> new MoldFeed(settings);
                default -> new SoupFeed(settings);
              };
          settings.requireAllUsed();
          listeners.add(new Thread(() -> run(feed)));
        });
    listeners.forEach(Thread::start);
  }

  private void run(LiveFeed feed) {
    try {
      feed.run(new Recorder());
    } catch (IOException | InterruptedException | RuntimeException e) {
      if (!(e instanceof InterruptedException) && !Thread.currentThread().isInterrupted()) {
        faults.add(e.toString());
      }
    }
  }

  private final class Recorder implements Gateway, LiveSink {
    @Override
    public void events(Origin origin, List<Event> events) {
      for (Event event : events) {
        faults.addAll(event.strings(Column.FLAGS));
        heard.add(summary(event));
      }
    }

    @Override
    public void unreadable(Origin origin, String reason, byte[] raw) {
      faults.add(reason);
    }

    @Override
    public void cutShort(Origin origin, String reason, byte[] raw) {
      faults.add(reason);
    }

    @Override
    public void gap(Channel channel, long firstSequence, long lastSequence) {
      faults.add("A gap in " + channel + " at " + firstSequence);
    }

    @Override
    public LiveSink open() {
      return this;
    }

    @Override
    public List<SequenceRange> delivered(Channel channel) {
      return List.of();
    }

    @Override
    public void skipped(Origin origin, Skip kind) {}

    @Override
    public void replay(Selection selection, Consumer<Event> rows) {}

    @Override
    public void ready(String what) {}

    @Override
    public void say(String sentence) {}

    @Override
    public void commit() {}

    @Override
    public void close() {}
  }
}
