package io.tapelake.simulator;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FileFormat;
import io.tapelake.fix.FixLog;
import io.tapelake.nasdaq.Capture;
import io.tapelake.nasdaq.ItchFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A simulated day's bytes, read by the real decoders, which must find nothing irregular. */
record DecodedDay(DayReport report, List<ByteArrayOutputStream> bytes) {
  static final LocalDate DATE = LocalDate.of(2026, 3, 6);
  static final Simulation SIMULATION = new Simulation(1, DATE, Size.DEFAULT);
  static final DecodedDay DEFAULT = next(SIMULATION);
  static final List<Event> FIX = fix(DEFAULT.bytes().get(2).toByteArray());

  static DecodedDay next(Simulation simulation) {
    List<ByteArrayOutputStream> bytes =
        Stream.generate(ByteArrayOutputStream::new).limit(4).toList();
    try {
      return new DecodedDay(
          simulation.writeNextDay(
              new DayStreams(bytes.get(0), bytes.get(1), bytes.get(2), bytes.get(3))),
          bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<Event> fix(byte[] log) {
    List<Event> events = new ArrayList<>();
    decode(new FixLog(), log, DecodeOptions.of("day.fix"), event -> events.add(event.copy()));
    return events;
  }

  static String text(Event event, Column column) {
    return Objects.requireNonNullElse(event.string(column), "");
  }

  static boolean is(Event event, String type) {
    return type.equals(event.string(Column.EVENT_TYPE));
  }

  void itch(int venue, Consumer<Event> consumer) {
    DecodeOptions options =
        DecodeOptions.of(report.date() + ".itch").withVenue(Simulation.VENUES.get(venue));
    decode(new ItchFile(), bytes.get(venue).toByteArray(), options, consumer);
  }

  void ouch(Consumer<Event> consumer) {
    decode(new Capture(), bytes.get(3).toByteArray(), DecodeOptions.of("day.pcap"), consumer);
  }

  private static void decode(
      FileFormat format, byte[] bytes, DecodeOptions options, Consumer<Event> consumer) {
    try {
      format.decode(new ByteArrayInputStream(bytes), options, new CleanSink(consumer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
