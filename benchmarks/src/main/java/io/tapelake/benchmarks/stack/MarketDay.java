package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.FaultlessSink;
import io.tapelake.benchmarks.Timetable;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.Simulation;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** A simulated day of two venues' ITCH and the firm's drop copy, to be played in step. */
final class MarketDay {
  // The timetable holds the time of one event in so many, to keep it small.
  private static final int STRIDE = 32;

  private final List<Feed> feeds;
  private final long[] timesNs;

  MarketDay(Simulation simulation, Path folder) throws IOException {
    LocalDate date = simulation.nextDate();
    simulation.writeNextDay(folder);
    DayFiles files = DayFiles.in(folder, date);
    // These orders are on the drop copy too, which names their accounts.
    Files.delete(files.ouch());
    this.feeds =
        List.of(
            Feed.itch(files.itch(), date, Simulation.VENUES.get(0)),
            Feed.itch(files.secondItch(), date, Simulation.VENUES.get(1)),
            Feed.fix(files.fix(), date));
    LongStream.Builder times = LongStream.builder();
    for (Feed feed : feeds) {
      feed.decode(new Times(times));
    }

    this.timesNs = times.build().sorted().toArray();
  }

  /** Spreads the events evenly over the length, and returns once Kafka has them all. */
  void play(KafkaSettings kafka, Lake lake, long startNanos, Duration length, Sent sent)
      throws InterruptedException {
    int rate = (int) Math.ceil(timesNs.length * 1e9 / length.toNanos());
    Timetable timetable = new Timetable(timesNs, startNanos, rate);
    Schedule schedule = (index, tsNs) -> timetable.dueNanos(tsNs);
    List<Future<Long>> playing = new ArrayList<>();
    for (Feed feed : feeds) {
      playing.add(Waits.start("feed", () -> feed.play(kafka, lake, schedule, sent)));
    }

    for (Future<Long> feed : playing) {
      Waits.result(feed);
    }
  }

  private static final class Times implements FaultlessSink {
    private final LongStream.Builder times;
    private long seen;

    Times(LongStream.Builder times) {
      this.times = times;
    }

    @Override
    public void events(Origin origin, List<Event> events) {
      for (Event event : events) {
        if (seen++ % STRIDE == 0) {
          times.add(event.number(Column.TS_NS));
        }
      }
    }

    @Override
    public void skipped(Origin origin, Skip kind) {}
  }
}
