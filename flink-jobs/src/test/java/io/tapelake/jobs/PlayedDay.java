package io.tapelake.jobs;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A simulated day, decoded once, that can be played onto the live topics a stretch at a time. */
final class PlayedDay {
  static final LocalDate DATE = LocalDate.of(2026, 3, 2);
  private static final int ROUND = 1000;

  private record Row(Channel channel, Event event) {
    long time() {
      return event.has(Column.TS_NS) ? event.number(Column.TS_NS) : 0;
    }
  }

  final Path accounts;
  private final List<Row> rows = new ArrayList<>();

  PlayedDay(Path folder) throws IOException {
    Simulation simulation = new Simulation(7, DATE, new Size(12, 20_000, 1));
    simulation.writeReference(folder);
    simulation.writeNextDay(folder);
    this.accounts = folder.resolve(Simulation.ACCOUNTS_FILE);
    DayFiles files = DayFiles.in(folder, DATE);
    for (Path file : List.of(files.itch(), files.secondItch(), files.fix(), files.ouch())) {
      new FeedFile(file, DecodeOptions.of(file.getFileName().toString()))
          .decode(
              (channel, event) -> rows.add(new Row(channel, event.copy())), new LoadListener() {});
    }

    rows.sort(Comparator.comparingLong(Row::time));
  }

  /** Publishes the part of the day between two percentages, with every feed on time. */
  void play(KafkaSettings kafka, int fromPercent, int toPercent) {
    try (Publisher publisher = Publisher.openLive(kafka)) {
      Set<Channel> channels = new HashSet<>();
      for (Row row : rows) {
        if (channels.add(row.channel())) {
          publisher.recall(row.channel(), marks -> {});
        }
      }

      int end = cut(rows.size() * toPercent / 100);
      for (int from = cut(rows.size() * fromPercent / 100); from < end; ) {
        int to = Math.min(end, cut(from + ROUND));
        rows.subList(from, to).forEach(row -> publisher.add(row.channel(), row.event()));
        publisher.commit();
        from = to;
      }
    }
  }

  /** The first place from here on that parts no two events of one time. */
  private int cut(int place) {
    int cut = Math.min(place, rows.size());
    while (cut > 0 && cut < rows.size() && rows.get(cut).time() == rows.get(cut - 1).time()) {
      cut++;
    }

    return cut;
  }
}
