package io.tapelake.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.HomeConsole;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.book.TradingDay;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Makes the requests of the replay's page to a local stack's console. Times include the audit
 * record and compression, and each request is for another time.
 */
@Command(
    name = "benchmarks/replay",
    description = "Times the console's replay routes on a loaded day, and gives the server's heap.",
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
public final class ReplayBenchmark implements Callable<Integer> {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int RUNS = 21;
  private static final int SLOW_RUNS = 5;
  private static final long MINUTE_NS = Duration.ofMinutes(1).toNanos();

  private static final Pattern HEAP = Pattern.compile("total (\\d+)K, used (\\d+)K");

  @Spec private CommandSpec command;

  @Option(names = "--home", required = true, description = "The home of a running stack.")
  private Path home;

  @Option(names = "--date", required = true, description = "A day that is loaded.")
  private LocalDate date;

  @Option(names = "--symbol", required = true, description = "benchmarks/book names the busiest.")
  private String symbol;

  @Option(names = "--venue", required = true, description = "The venue of its book.")
  private String venue;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  @SuppressWarnings("UnusedVariable")
  private boolean help;

  private final HttpClient client =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .cookieHandler(new CookieManager())
          .build();
  private URI link;
  private JsonNode last = JSON.createObjectNode();

  private ReplayBenchmark() {}

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ReplayBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    this.link = URI.create(HomeConsole.link(Home.at(home), "/"));
    String token = link.getFragment().substring("token=".length());
    send(
        HttpRequest.newBuilder(link.resolve("/v1/session"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString("{\"token\":\"" + token + "\"}")));
    String before = heap();

    TradingDay day = new TradingDay(date);
    long openNs = day.at(LocalTime.of(9, 30));
    long closeNs = day.at(LocalTime.of(16, 0));
    long stepNs = (closeNs - openNs) / (RUNS + 1);
    String pages =
        "/v1/replay?venue=%s&before=300&after=1200&%s"
            .formatted(URLEncoder.encode(venue, UTF_8), window(openNs, closeNs));
    say("| Request | First, ms | Median | Slowest after the first | Median KB sent |");
    say("| --- | ---: | ---: | ---: | ---: |");
    row("A page anywhere in the day", RUNS, run -> pages + "&at=" + (closeNs - (run + 1) * stepNs));
    row("The next page", RUNS, run -> pages + next());
    row(
        "The chart of a minute",
        RUNS,
        run -> chart(openNs + run * stepNs, openNs + run * stepNs + MINUTE_NS));
    row("The chart of the whole day", SLOW_RUNS, run -> chart(openNs + run, closeNs));
    row(
        "The firm's orders in a minute, from Trino",
        SLOW_RUNS,
        run -> "/v1/activity?" + window(openNs + run * stepNs, openNs + run * stepNs + MINUTE_NS));
    say("");
    say("The console's heap before: " + before + ". After: " + heap() + ".");
    return 0;
  }

  private String chart(long fromNs, long toNs) {
    return "/v1/depth?depth=50&" + window(fromNs, toNs);
  }

  private String window(long fromNs, long toNs) {
    return "symbol=%s&from=%s&to=%s".formatted(URLEncoder.encode(symbol, UTF_8), fromNs, toNs);
  }

  private String next() {
    JsonNode event = last.path("events").path(last.path("events").size() - 1);
    if (event.isMissingNode()) {
      throw new TapelakeException(
          "Cannot time %s at %s: it has no events on %s.".formatted(symbol, venue, date));
    }

    return "&at=" + event.path("ts_ns").asText() + "&step=" + event.path("step").asText();
  }

  private void row(String name, int runs, IntFunction<String> path)
      throws IOException, InterruptedException {
    double[] millis = new double[runs];
    int[] bytes = new int[runs];
    for (int run = 0; run < runs; run++) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(link.resolve(path.apply(run))).header("Accept-Encoding", "gzip");
      long start = System.nanoTime();
      HttpResponse<byte[]> response = send(request);
      millis[run] = (System.nanoTime() - start) / 1e6;
      bytes[run] = response.body().length;
      InputStream body = new ByteArrayInputStream(response.body());
      boolean isPacked = response.headers().firstValue("Content-Encoding").isPresent();
      this.last = JSON.readTree(isPacked ? new GZIPInputStream(body) : body);
    }

    Arrays.sort(millis, 1, runs);
    Arrays.sort(bytes);
    say(
        String.format(
            Locale.ROOT,
            "| %s | %.0f | %.0f | %.0f | %.1f |",
            name,
            millis[0],
            millis[runs / 2 + 1],
            millis[runs - 1],
            bytes[runs / 2] / 1e3));
  }

  private HttpResponse<byte[]> send(HttpRequest.Builder request)
      throws IOException, InterruptedException {
    HttpResponse<byte[]> response =
        client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    if (response.statusCode() != 200) {
      throw new TapelakeException(
          "Cannot time " + response.uri().getPath() + ": " + new String(response.body(), UTF_8));
    }

    return response;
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

  private void say(String line) {
    command.commandLine().getOut().println(line);
    command.commandLine().getOut().flush();
  }
}
