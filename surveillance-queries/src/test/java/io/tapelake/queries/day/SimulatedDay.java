package io.tapelake.queries.day;

import io.tapelake.simulator.DayStreams;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** A small simulated day's bytes: each venue's ITCH, the drop copy and the OUCH capture. */
public record SimulatedDay(List<byte[]> files) {
  public static final LocalDate DATE = LocalDate.of(2026, 3, 4);

  public static SimulatedDay of(long seed, Size size) throws IOException {
    List<ByteArrayOutputStream> out = Stream.generate(ByteArrayOutputStream::new).limit(4).toList();
    new Simulation(seed, DATE, size)
        .writeNextDay(new DayStreams(out.get(0), out.get(1), out.get(2), out.get(3)));
    return new SimulatedDay(out.stream().map(ByteArrayOutputStream::toByteArray).toList());
  }

  /** Each file's events. */
  public List<List<DayLake.Row>> decoded() {
    return List.of(
        DayLake.decode(DATE + ".venue-DEMO.itch", files.get(0)),
        DayLake.decode(DATE + ".venue-DEMB.itch", files.get(1)),
        DayLake.decode("day.fix", files.get(2)),
        DayLake.decode(DATE + ".venue-DEMO.ouch.pcap", files.get(3)));
  }

  public List<DayLake.Row> rows() {
    return decoded().stream().flatMap(List::stream).toList();
  }
}
