package io.tapelake.benchmarks.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.benchmarks.Commands;
import io.tapelake.benchmarks.Samples;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.NamedRows;
import io.tapelake.queries.Trino;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Makes the requests of the queue and of an alert's page to a local stack's console. */
@Command(
    name = "benchmarks/run queue",
    description = "Times the console's alert routes, in a home that console-input has filled.",
    mixinStandardHelpOptions = true,
    sortOptions = false)
@SuppressWarnings({"FieldCanBeFinal", "NullAway.Init"}) // Picocli sets the fields.
final class QueueBenchmark implements Callable<Integer> {
  private static final int PAGE = 50;
  private static final String ALL = "/v1/alerts?limit=" + PAGE;
  private static final String TO_DO = ALL + "&state=NEW,OPEN,ESCALATED";

  @Spec private CommandSpec command;

  @Option(names = "--home", required = true, description = "The home of a running stack.")
  private Path home;

  @Option(names = "--runs", description = "After each first request. Default: ${DEFAULT-VALUE}.")
  private int runs = 5;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new QueueBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    PrintWriter out = command.commandLine().getOut();
    ConsoleProbe probe = new ConsoleProbe(Home.at(home), out);
    probe.heading();
    probe.row("The first page", runs, run -> TO_DO);
    Samples next = probe.row("The next page", runs, run -> TO_DO + after(probe.last()));

    JsonNode best =
        probe.get(ALL + "&rule=spoofing&date=" + ConsoleInput.DEMO_DAY).path("alerts").path(0);
    probe.row("One rule's first page", runs, run -> TO_DO + filter("rule", best, "rule"));
    probe.row("One owner's", runs, run -> TO_DO + filter("owner", best, "owner"));
    probe.row(
        "One day's", runs, run -> TO_DO + "&date=" + ConsoleInput.DEMO_DAY.minusDays(run + 1));
    String alert = "/v1/alerts/" + best.path("alert_id").asText();
    probe.row("An alert", runs, run -> alert);
    probe.row("What its orders did", runs, run -> alert + "/story");
    probe.row("Its owner's earlier alerts", runs, run -> alert + "/earlier");

    // Last, so that it warms nothing up.
    JsonNode first = probe.get(ALL);
    List<Map<String, Object>> view = fromView();
    requireSame(List.of(first, probe.get(ALL + after(first))), view);
    out.printf(
        Locale.ROOT,
        "%nOf %,d alerts, the next page takes %,.0f ms. The goal is about 1,000.%n",
        (Long) view.get(0).get("total"),
        next.median());
    out.flush();
    return 0;
  }

  /** Fails unless the pages have just these alerts and versions, in this order. */
  static void requireSame(List<JsonNode> pages, List<Map<String, Object>> view) {
    List<String> paged = new ArrayList<>();
    for (JsonNode page : pages) {
      for (JsonNode row : page.path("alerts")) {
        paged.add(row.path("alert_id").asText() + "/" + row.path("version").asText());
      }
    }

    if (!paged.equals(
        view.stream().map(row -> row.get("alert_id") + "/" + row.get("version")).toList())) {
      throw new TapelakeException("Cannot trust the queue: its pages differ from current_alerts.");
    }
  }

  private List<Map<String, Object>> fromView() {
    Settings settings = Home.at(home).settings();
    List<Map<String, Object>> rows = new ArrayList<>();
    try (Trino trino = Trino.connect(settings.trinoUrl(), settings.trinoProperties())) {
      trino.run(
          "SELECT alert_id, version, count(*) OVER () AS total FROM current_alerts"
              + " ORDER BY score DESC, start_ns, alert_id LIMIT "
              + 2 * PAGE,
          new NamedRows(rows::add));
    }

    return rows;
  }

  private static String after(JsonNode page) {
    if (!page.path("next").isTextual()) {
      throw new TapelakeException("Cannot time the next page: there are too few alerts.");
    }

    return filter("after", page, "next");
  }

  private static String filter(String name, JsonNode json, String field) {
    return "&" + name + "=" + URLEncoder.encode(json.path(field).asText(), UTF_8);
  }
}
