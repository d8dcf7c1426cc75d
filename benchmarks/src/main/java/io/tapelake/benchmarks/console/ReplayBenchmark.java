package io.tapelake.benchmarks.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.benchmarks.Commands;
import io.tapelake.deploy.Home;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.book.TradingDay;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Makes the requests of the replay's page to a local stack's console, each for another time. */
@Command(
    name = "benchmarks/run replay",
    description = "Times the console's replay routes on a loaded day, and gives the server's heap.",
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class ReplayBenchmark implements Callable<Integer> {
  private static final int RUNS = 20;
  private static final int SLOW_RUNS = 5;
  private static final long MINUTE_NS = Duration.ofMinutes(1).toNanos();

  private static final Pattern HEAP = Pattern.compile("total (\\d+)K, used (\\d+)K");

  @Spec private CommandSpec command;

  @Option(names = "--home", required = true, description = "The home of a running stack.")
  private Path home;

  @Option(names = "--date", required = true, description = "A day that is loaded.")
  private LocalDate date;

  @Option(
      names = "--symbol",
      required = true,
      description = "The book benchmark names the busiest.")
  private String symbol;

  @Option(names = "--venue", required = true, description = "The venue of its book.")
  private String venue;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private ReplayBenchmark() {}

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ReplayBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    ConsoleProbe probe = new ConsoleProbe(Home.at(home), out);
    String before = heap();

    TradingDay day = new TradingDay(date);
    long openNs = day.at(LocalTime.of(9, 30));
    long closeNs = day.at(LocalTime.of(16, 0));
    long stepNs = (closeNs - openNs) / (RUNS + 2);
    String pages =
        "/v1/replay?venue=%s&before=300&after=1200&%s"
            .formatted(URLEncoder.encode(venue, UTF_8), window(openNs, closeNs));
    probe.heading();
    probe.row(
        "A page anywhere in the day", RUNS, run -> pages + "&at=" + (closeNs - (run + 1) * stepNs));
    probe.row("The next page", RUNS, run -> pages + next(probe.last()));
    probe.row(
        "The chart of a minute",
        RUNS,
        run -> chart(openNs + run * stepNs, openNs + run * stepNs + MINUTE_NS));
    probe.row("The chart of the whole day", SLOW_RUNS, run -> chart(openNs + run, closeNs));
    probe.row(
        "The firm's orders in a minute, from Trino",
        SLOW_RUNS,
        run -> "/v1/activity?" + window(openNs + run * stepNs, openNs + run * stepNs + MINUTE_NS));
    out.printf("%nThe console's heap before: %s. After: %s.%n", before, heap());
    out.flush();
    return 0;
  }

  private String chart(long fromNs, long toNs) {
    return "/v1/depth?depth=50&" + window(fromNs, toNs);
  }

  private String window(long fromNs, long toNs) {
    return "symbol=%s&from=%s&to=%s".formatted(URLEncoder.encode(symbol, UTF_8), fromNs, toNs);
  }

  private String next(JsonNode page) {
    JsonNode event = page.path("events").path(page.path("events").size() - 1);
    if (event.isMissingNode()) {
      throw new TapelakeException(
          "Cannot time %s at %s: it has no events on %s.".formatted(symbol, venue, date));
    }

    return "&at=" + event.path("ts_ns").asText() + "&step=" + event.path("step").asText();
  }

  /** What it has grown to bounds its peak since the last collection of this kind. */
  private String heap() throws IOException, InterruptedException {
    String pid = Files.readAllLines(home.resolve("run/console.pid")).get(0);
    long grown = kibibytes(jcmd(pid, "GC.heap_info"), 1);
    jcmd(pid, "GC.run");
    long live = kibibytes(jcmd(pid, "GC.heap_info"), 2);
    return "grown to %s MiB, with %s MiB live".formatted(grown >> 10, live >> 10);
  }

  private static long kibibytes(String heapInfo, int group) {
    return HEAP.matcher(heapInfo)
        .results()
        .mapToLong(part -> Long.parseLong(part.group(group)))
        .sum();
  }

  private static String jcmd(String pid, String order) throws IOException, InterruptedException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process process =
        new ProcessBuilder(jcmd.toString(), pid, order).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new TapelakeException("Cannot measure the console's heap: " + output.strip());
    }

    return output;
  }
}
