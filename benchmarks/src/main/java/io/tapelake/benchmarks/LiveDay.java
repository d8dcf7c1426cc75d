package io.tapelake.benchmarks;

import io.tapelake.detection.Engine;
import io.tapelake.detection.EventOrder;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FileFormat;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.fix.FixLog;
import io.tapelake.nasdaq.Capture;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.simulator.DayStreams;
import io.tapelake.simulator.Simulation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A simulated day's four feeds, decoded beforehand. Each is published by a thread of its own. */
final class LiveDay {
  private record Row(Event event, String channel) {}

  final LocalDate date;
  private final List<RecordedFeed> feeds = new ArrayList<>();
  private final List<Row> rows = new ArrayList<>();

  LiveDay(Simulation simulation) throws IOException {
    this.date = simulation.nextDate();
    ByteArrayOutputStream itch = new ByteArrayOutputStream();
    ByteArrayOutputStream secondItch = new ByteArrayOutputStream();
    ByteArrayOutputStream fix = new ByteArrayOutputStream();
    ByteArrayOutputStream ouch = new ByteArrayOutputStream();
    simulation.writeNextDay(new DayStreams(itch, secondItch, fix, ouch));
    record(new ItchFile(), itch, Simulation.VENUES.get(0));
    record(new ItchFile(), secondItch, Simulation.VENUES.get(1));
    record(new Capture(), ouch, Simulation.VENUES.get(0));
    record(new FixLog(), fix, null);
    rows.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
  }

  int events() {
    return rows.size();
  }

  /** Gives the whole day in order, which shows what the job must raise. */
  void feed(Engine engine) {
    rows.forEach(row -> engine.accept(row.event(), row.channel()));
    engine.advance(rows.get(rows.size() - 1).event().number(Column.TS_NS));
  }

  /** Returns once Kafka has the whole day. */
  Timetable play(KafkaSettings kafka, int rate) {
    long[] times = rows.stream().mapToLong(row -> row.event().number(Column.TS_NS)).toArray();
    List<Publisher> publishers = new ArrayList<>();
    try {
      CompletableFuture<Timetable> start = new CompletableFuture<>();
      List<CompletableFuture<Void>> ends = new ArrayList<>();
      for (RecordedFeed feed : feeds) {
        Publisher publisher = Publisher.openLive(kafka);
        publishers.add(publisher);
        Intake intake = new Intake(publisher, "benchmark", warning -> {});
        feed.connect(intake);
        ends.add(
            start.thenAcceptAsync(
                timetable -> feed.play(intake, timetable), task -> new Thread(task).start()));
      }

      // The decoded day would otherwise be copied, with the broker stopped, while it is played.
      System.gc();
      start.complete(new Timetable(times, System.nanoTime(), rate));
      ends.forEach(CompletableFuture::join);
      return start.join();
    } finally {
      publishers.forEach(Publisher::close);
    }
  }

  private void record(FileFormat format, ByteArrayOutputStream bytes, @Nullable String venue)
      throws IOException {
    RecordedFeed feed = new RecordedFeed();
    DecodeOptions options = DecodeOptions.of("day").withDate(date).withVenue(venue);
    format.decode(new ByteArrayInputStream(bytes.toByteArray()), options, feed);
    feed.forEach((event, channel) -> rows.add(new Row(event, channel)));
    feeds.add(feed);
  }
}
