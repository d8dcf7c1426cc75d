package io.tapelake.benchmarks;

import io.tapelake.events.TapelakeException;
import java.util.List;
import java.util.Locale;

/** One contender's figures. */
record Result(Contender contender, Cost cost, Output output) {
  private static final String HEADER =
      """
      | Job | Events per CPU-second | CPU s | Wall s | Bytes a row | Files | Peak heap MiB | After GC MiB |
      | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
      """;

  /** Fails unless every table had this many rows, and the same ones. */
  static void requireEqualRows(List<Result> results, long rows) {
    Result first = results.get(0);
    for (Result result : results) {
      if (result.output.rows() != rows) {
        throw new TapelakeException(
            "Cannot compare the jobs: '%s' stored %d rows for %d events."
                .formatted(result.contender.label(), result.output.rows(), rows));
      }

      if (result.output.checksum() != first.output.checksum()) {
        throw new TapelakeException(
            "Cannot compare the jobs: '%s' and '%s' stored different rows."
                .formatted(first.contender.label(), result.contender.label()));
      }
    }
  }

  /** A Markdown table, and the ratios of the first result to each of the others. */
  static String report(List<Result> results) {
    StringBuilder text = new StringBuilder(HEADER);
    results.forEach(result -> text.append(result.tableRow()));
    text.append('\n');
    Result first = results.get(0);
    for (Result peer : results.subList(1, results.size())) {
      text.append(
          String.format(
              Locale.ROOT,
              "Against '%s': %.2f times the events per CPU-second, %.2f times the bytes.%n",
              peer.contender.label(),
              first.eventsPerCpuSecond() / peer.eventsPerCpuSecond(),
              first.bytesPerRow() / peer.bytesPerRow()));
    }

    return text
        + String.format(
            Locale.ROOT,
            "Every table holds %,d rows with the checksum %016x.%n",
            first.output.rows(),
            first.output.checksum());
  }

  private String tableRow() {
    return String.format(
        Locale.ROOT,
        "| %s | %,.0f | %.1f | %.1f | %.2f | %d | %d | %d |%n",
        contender.label(),
        eventsPerCpuSecond(),
        cost.cpu().toMillis() / 1e3,
        cost.wall().toMillis() / 1e3,
        bytesPerRow(),
        output.files(),
        cost.peakHeapBytes() >> 20,
        cost.peakKeptBytes() >> 20);
  }

  private double eventsPerCpuSecond() {
    return output.rows() * 1e9 / cost.cpu().toNanos();
  }

  private double bytesPerRow() {
    return (double) output.bytes() / output.rows();
  }
}
