package io.tapelake.benchmarks;

import io.tapelake.benchmarks.TrinoProbe.Answer;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.LocalStack;
import io.tapelake.deploy.Settings;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.simulator.DayFiles;
import io.tapelake.simulator.Simulation;
import io.tapelake.simulator.Size;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.Table;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Rewrites a day beside Trino's {@code optimize}, and measures what queries then read. */
@Command(
    name = "benchmarks/run compaction",
    mixinStandardHelpOptions = true,
    description = "Measures the rewrites of a simulated day, on a local stack of its own.")
final class CompactionBenchmark implements Callable<Integer> {
  private static final LocalDate DAY = LocalDate.of(2026, 3, 2);
  private static final Instant OPEN = DAY.atStartOfDay(ZoneOffset.UTC).toInstant();
  private static final Instant CLOSED = OPEN.plus(Duration.ofDays(2));
  private static final int LOOK_UPS = 21;

  // The local stack's defaults.
  private static final int MARKET_BUCKETS = 4;
  private static final int ORDER_BUCKETS = 2;
  private static final long HEAP_MEGABYTES = 1024;

  // A fifth of one bucket's rows.
  private static final long SMALL_HEAP_MEGABYTES = 128;

  private final PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);

  @Option(names = "--events", description = "ITCH messages, roughly. Default: ${DEFAULT-VALUE}.")
  long events = 25_000_000;

  @Option(names = "--commits", description = "Default: ${DEFAULT-VALUE}.")
  int commits = 1000;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new CompactionBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, SQLException {
    Path folder = Files.createTempDirectory("tapelake-compaction");
    // With the usual 2 GB, Trino dies while it sorts the day.
    Files.writeString(
        folder.resolve("tapelake.properties"), "maintain.interval=off\ntrino.heap=8g\n");
    Home home = Home.at(folder);
    LocalStack stack = new LocalStack(home);
    // The servers would outlive an interrupted run.
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stack.down(System.err::println);
                  FileUtils.deleteDirectoryQuietly(folder.toFile());
                }));
    stack.up(System.err::println);
    measure(home.settings(), Files.createDirectory(folder.resolve("scratch")));
    return 0;
  }

  private void measure(Settings settings, Path scratch) throws IOException, SQLException {
    try (Lake lake = Lake.open(settings.catalog());
        TrinoProbe trino = new TrinoProbe(settings)) {
      new Simulation(1, DAY, new Size(StandardDay.SYMBOLS, events, 0)).writeNextDay(scratch);
      DayFiles files = DayFiles.in(scratch, DAY);
      Landing.land(lake, EventTable.MARKET_DATA, files.itch(), commits);
      Landing.land(lake, EventTable.ORDERS, files.fix(), Math.min(commits, 100));
      Table market = lake.table(EventTable.MARKET_DATA);

      RewriteRace race = new RewriteRace(settings, lake, trino, scratch, out);
      race.tapelake("`settle`", "settle", CLOSED, MARKET_BUCKETS, HEAP_MEGABYTES);
      windows(trino, RewriteRace.bytes(market), false);
      windows(trino, RewriteRace.bytes(market), true);
      RewriteRace.rewrite(
          new RewriteMain.Order(
              settings.catalog(), "settle", "orders", CLOSED, ORDER_BUCKETS, scratch.toString()),
          HEAP_MEGABYTES);
      lookUps(trino, RewriteRace.bytes(lake.table(EventTable.ORDERS)));

      race.tapelake("`settle`, small heap", "settle", CLOSED, MARKET_BUCKETS, SMALL_HEAP_MEGABYTES);
      race.trino("Trino `optimize`", "");
      race.trino(
          "Trino `optimize`, into buckets and sorted",
          "partitioning = ARRAY['day(ts)', 'bucket(symbol, %d)'],".formatted(MARKET_BUCKETS)
              + " sorted_by = ARRAY['symbol', 'ts_ns', 'sequence']");
      race.tapelake("`pack`", "pack", OPEN, MARKET_BUCKETS, HEAP_MEGABYTES);
    }
  }

  /** Every column of ten seconds of the busiest symbol, at each half hour of the market's day. */
  private void windows(TrinoProbe trino, long dayBytes, boolean withNanos) throws SQLException {
    List<String> busiest =
        trino
            .query("SELECT symbol, count(*) FROM market_data GROUP BY 1 ORDER BY 2 DESC LIMIT 1")
            .row();
    List<Double> shares = new ArrayList<>();
    long rows = 0;
    for (int half = 0; half <= 13; half++) {
      Instant from = OPEN.plus(Duration.ofMinutes(14 * 60 + 30 + 30L * half)).minusSeconds(5);
      String window =
          ("market_data WHERE symbol = '%s' AND ts >= from_iso8601_timestamp('%s')"
                  + " AND ts < from_iso8601_timestamp('%s')")
              .formatted(busiest.get(0), from, from.plusSeconds(10));
      long ns = ChronoUnit.NANOS.between(Instant.EPOCH, from);
      String nanos = " AND ts_ns >= %d AND ts_ns < %d".formatted(ns, ns + 10_000_000_000L);
      Answer answer = trino.checksum(EventTable.MARKET_DATA, window + (withNanos ? nanos : ""));
      rows += Long.parseLong(answer.row().get(0));
      shares.add(100.0 * answer.bytes() / dayBytes);
    }

    Collections.sort(shares);
    out.printf(
        "The busiest symbol has %s rows. %d windows of 10 s by %s, with %d rows in all, each read %.2f%%"
            + " to %.2f%% of the day's bytes (median %.2f%%).%n",
        busiest.get(1),
        shares.size(),
        withNanos ? "ts and ts_ns" : "ts",
        rows,
        shares.get(0),
        shares.get(shares.size() - 1),
        shares.get(shares.size() / 2));
  }

  private void lookUps(TrinoProbe trino, long dayBytes) throws SQLException {
    List<String> day =
        trino
            .query(
                ("SELECT count(*), array_join(min_by(order_id, xxhash64(to_utf8(order_id || cast("
                        + "sequence AS varchar))), %d), chr(10)) FROM orders")
                    .formatted(LOOK_UPS))
            .row();
    out.printf("%nOrders: %s rows, %.1f MB%n", day.get(0), dayBytes / 1e6);
    Set<List<List<String>>> results = new HashSet<>();
    for (boolean filters : List.of(true, false)) {
      trino.execute("SET SESSION lake.parquet_use_bloom_filter = " + filters);
      List<Answer> answers = new ArrayList<>();
      for (String id : day.get(1).lines().toList()) {
        String quoted = id.replace("'", "''");
        answers.add(trino.checksum(EventTable.ORDERS, "orders WHERE order_id = '" + quoted + "'"));
      }

      results.add(answers.stream().map(Answer::row).toList());
      out.printf(
          "A look-up by order_id %s bloom filters reads on average %,.0f rows and %.2f MB.%n",
          filters ? "with" : "without",
          answers.stream().mapToLong(Answer::rows).average().orElseThrow(),
          answers.stream().mapToLong(Answer::bytes).average().orElseThrow() / 1e6);
    }

    if (results.size() != 1) {
      throw new TapelakeException("Cannot trust the bloom filters: they change a look-up's rows.");
    }
  }
}
