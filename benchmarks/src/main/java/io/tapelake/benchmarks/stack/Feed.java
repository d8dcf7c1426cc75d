package io.tapelake.benchmarks.stack;

import io.tapelake.benchmarks.StandardDay;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.fix.FixLog;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.reference.Enricher;
import io.tapelake.simulator.SyntheticDay;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;

/** A day of one feed, whose bytes are decoded as they are published to the live topics. */
record Feed(Path file, FileFormat format, DecodeOptions options, EventTable table) {
  static Feed itch(Path file, LocalDate date, String venue) {
    DecodeOptions options = DecodeOptions.of("feed").withDate(date).withVenue(venue);
    return new Feed(file, new ItchFile(), options, EventTable.MARKET_DATA);
  }

  static Feed fix(Path file, LocalDate date) {
    return new Feed(file, new FixLog(), DecodeOptions.of("feed").withDate(date), EventTable.ORDERS);
  }

  /** Writes an ITCH day of exactly so many events, which are numbered from 1. */
  static Feed simulate(Path folder, LocalDate date, long events) throws IOException {
    return write(folder, date, StandardDay.of(events));
  }

  static Feed write(Path folder, LocalDate date, SyntheticDay day) throws IOException {
    return itch(StandardDay.writeItch(day, folder.resolve(date + ".itch")), date, "XNAS");
  }

  void decode(MessageSink sink) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      format.decode(in, options, sink);
    }
  }

  /** Returns the number of events, once Kafka has them all. */
  long play(KafkaSettings kafka, Lake lake, Schedule schedule, Sent sent) throws IOException {
    try (Publisher publisher = Publisher.openLive(kafka)) {
      Intake intake = new Intake(publisher, "feed " + file.getFileName(), System.err::println);
      PacedSink sink = new PacedSink(intake, Enricher.following(lake), schedule, table, sent);
      decode(sink);
      sink.commit();
      return intake.finish().events();
    }
  }
}
