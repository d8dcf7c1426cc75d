package io.tapelake.benchmarks.detectors;

import io.tapelake.detection.Reference;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FileFormat;
import io.tapelake.fix.FixLog;
import io.tapelake.nasdaq.Capture;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.simulator.DayStreams;
import io.tapelake.simulator.Episode;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One simulated day, read back through the real decoders, with its reference data. */
final class SimulatedDay implements Reference {
  private static final LocalDate DATE = LocalDate.of(2026, 3, 2);

  final Tape tape = new Tape();
  final List<Episode> truth;
  private final Map<String, Map<String, String>> accounts;
  private final Map<String, Map<String, String>> instruments;

  SimulatedDay(long seed, Size size) throws IOException {
    Simulation simulation = new Simulation(seed, DATE, size);
    accounts = rows(simulation.accountsCsv());
    instruments = rows(simulation.instrumentsCsv());
    ByteArrayOutputStream itch = new ByteArrayOutputStream();
    ByteArrayOutputStream secondItch = new ByteArrayOutputStream();
    ByteArrayOutputStream fix = new ByteArrayOutputStream();
    ByteArrayOutputStream ouch = new ByteArrayOutputStream();
    truth = simulation.writeNextDay(new DayStreams(itch, secondItch, fix, ouch)).truth();
    decode(new ItchFile(), itch, Simulation.VENUES.get(0));
    decode(new ItchFile(), secondItch, Simulation.VENUES.get(1));
    decode(new Capture(), ouch, Simulation.VENUES.get(0));
    decode(new FixLog(), fix, null);
  }

  Tape.Outcome withBook(Thresholds thresholds) {
    return tape.play(channel -> true, thresholds, this);
  }

  Tape.Outcome fromDropCopy(Thresholds thresholds) {
    return tape.play(channel -> channel.startsWith(Simulation.FIX_SENDER + ">"), thresholds, this);
  }

  @Override
  public @Nullable Account account(String account, LocalDate date) {
    Map<String, String> row = accounts.get(account);
    if (row == null) {
      return null;
    }

    String type = row.getOrDefault("account_type", "unknown").toUpperCase(Locale.ROOT);
    return new Account(row.get("owner"), AccountType.valueOf(type), row.get("desk"));
  }

  @Override
  public Instrument instrument(String symbol, LocalDate date) {
    Map<String, String> row = instruments.getOrDefault(symbol, Map.of());
    String tick = row.get("tick_size");
    return new Instrument(
        tick == null ? null : new BigDecimal(tick), null, null, row.get("currency"));
  }

  @Override
  public OptionalLong closeNs(String symbol, @Nullable String venue, LocalDate date) {
    long second = date.atTime(16, 0).atZone(ZoneId.of("America/New_York")).toEpochSecond();
    return OptionalLong.of(second * 1_000_000_000);
  }

  private void decode(FileFormat format, ByteArrayOutputStream bytes, @Nullable String venue)
      throws IOException {
    DecodeOptions options = DecodeOptions.of("day").withDate(DATE).withVenue(venue);
    format.decode(new ByteArrayInputStream(bytes.toByteArray()), options, tape);
  }

  /** By the first column, without empty values. The simulator quotes nothing. */
  private static Map<String, Map<String, String>> rows(String csv) {
    List<String[]> lines = csv.lines().map(line -> line.split(",", -1)).toList();
    Map<String, Map<String, String>> rows = new HashMap<>();
    for (String[] line : lines.subList(1, lines.size())) {
      Map<String, String> row = new HashMap<>();
      for (int i = 0; i < line.length; i++) {
        if (!line[i].isEmpty()) {
          row.put(lines.get(0)[i], line[i]);
        }
      }

      rows.put(line[0], row);
    }

    return rows;
  }
}
