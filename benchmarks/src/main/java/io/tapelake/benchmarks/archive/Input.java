package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.StandardDay;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.Topics;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.simulator.SyntheticDay;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An ITCH file, which reaches Kafka the way that any loaded file does.
 *
 * @param date null to take it from the file's name
 */
record Input(Path file, @Nullable LocalDate date) {
  static final LocalDate DAY = LocalDate.of(2026, 1, 15);

  static Input simulate(Path folder, long events) throws IOException {
    return write(folder, StandardDay.of(events));
  }

  static Input write(Path folder, SyntheticDay day) throws IOException {
    return new Input(StandardDay.writeItch(day, folder.resolve("simulated.itch")), DAY);
  }

  /** The topic that the events are published to. */
  static String topic(KafkaSettings kafka) {
    return Topics.of(kafka, EventTable.MARKET_DATA).get(1);
  }

  /** Returns the number of events. */
  long publish(KafkaSettings kafka, Consumer<String> warnings) throws IOException {
    String name = String.valueOf(file.getFileName());
    try (Publisher publisher = Publisher.open(kafka);
        InputStream stored = Files.newInputStream(file);
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(stored, 1 << 16) : stored) {
      Intake intake = new Intake(publisher, name, warnings);
      new ItchFile().decode(in, DecodeOptions.of(name).withDate(date), intake);
      return intake.finish().events();
    }
  }
}
