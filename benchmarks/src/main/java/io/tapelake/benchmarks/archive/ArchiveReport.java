package io.tapelake.benchmarks.archive;

import io.tapelake.benchmarks.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The figures of {@link ArchiveBenchmark}. */
final class ArchiveReport {
  private static final String HEADER =
      """
      | Job | Events per CPU-second | In the first run | Wall s | Bytes a row | Heap MiB |
      | --- | ---: | ---: | ---: | ---: | ---: |
      """;

  /**
   * One run of one contender.
   *
   * @param cpu user and system time of all its threads, as the operating system counts it
   */
  record Run(Duration cpu, Duration wall, long heapBytes, long tableBytes) {}

  private final long events;
  private final Map<Contender, List<Run>> runs = new EnumMap<>(Contender.class);

  ArchiveReport(long events) {
    this.events = events;
  }

  /** Returns the run in a line. */
  String add(Contender contender, Run run) {
    runs.computeIfAbsent(contender, unused -> new ArrayList<>()).add(run);
    return String.format(
        Locale.ROOT,
        "%s: %,.0f events per CPU-second, in %d s",
        contender.label(),
        speed(run),
        run.wall().toSeconds());
  }

  /** A Markdown table, and the archive job's ratios to each peer. */
  String text(long settledBytes) {
    StringBuilder text = new StringBuilder(HEADER);
    runs.forEach((contender, its) -> text.append(row(contender, its)));
    text.append('\n');
    List<Run> ours = runs.getOrDefault(Contender.ARCHIVE, List.of());
    runs.forEach(
        (contender, its) -> {
          if (contender != Contender.ARCHIVE && !ours.isEmpty()) {
            text.append(ratios(contender, ours, its, settledBytes));
          }
        });
    return text
        + String.format(
            Locale.ROOT,
            "Settled, the archive job's table has %.2f bytes a row.%n"
                + "The goals are 7 times the faster of the sinks with 1 event a record, and no more"
                + " bytes.",
            (double) settledBytes / events);
  }

  private String row(Contender contender, List<Run> its) {
    return String.format(
        Locale.ROOT,
        "| %s | %s | %,.0f | %s | %s | %s |%n",
        contender.label(),
        Samples.of(its, this::speed).text(0),
        speed(its.get(0)),
        Samples.of(its, run -> run.wall().toMillis() / 1e3).text(1),
        Samples.of(its, this::bytesPerRow).text(2),
        Samples.of(its, run -> (double) (run.heapBytes() >> 20)).text(0));
  }

  private String ratios(Contender peer, List<Run> ours, List<Run> theirs, long settledBytes) {
    double theirBytes = Samples.of(theirs, this::bytesPerRow).median();
    return String.format(
        Locale.ROOT,
        "Against '%s': %.1f times the events per CPU-second, and %.1f in the first run;"
            + " %.2f times the bytes, and %.2f once settled.%n",
        peer.label(),
        Samples.of(ours, this::speed).median() / Samples.of(theirs, this::speed).median(),
        speed(ours.get(0)) / speed(theirs.get(0)),
        Samples.of(ours, this::bytesPerRow).median() / theirBytes,
        settledBytes / theirBytes / events);
  }

  private double speed(Run run) {
    return events * 1e9 / run.cpu().toNanos();
  }

  private double bytesPerRow(Run run) {
    return (double) run.tableBytes() / events;
  }
}
