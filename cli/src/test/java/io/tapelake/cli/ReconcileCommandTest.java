package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Settings;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.kafka.Topics;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.ingest.Loader;
import io.tapelake.tables.Lake;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReconcileCommandTest {
  @TempDir Path home;

  @Test
  void optionsThatDoNotGoTogetherAreWrongUsage() {
    Map.of(
            "--venue XNAS", "--venue needs a FILE.",
            "--date 2026-03-02 --to 2026-03-03", "--to does not go with --date.",
            "--from 2026-03-03 --to 2026-03-02", "the last day is before the first",
            "--pair A", "Cannot read the pair 'A'",
            "--pair A=A", "name two different channels",
            "--from 2026-03-02 a.log", "--from does not go with a FILE.")
        .forEach(
            (arguments, error) -> {
              Run run = run(arguments);
              assertThat(run.err()).contains(error);
              assertThat(run.status()).isEqualTo(2);
            });
    assertThat(run("--date 2026-03-02").err()).contains("not running");
  }

  @Test
  void rowsThatNoJobStoresAreNamedInEveryFormat(@TempDir Path data) throws Exception {
    try (TestBroker broker = new TestBroker(Files.createDirectory(data.resolve("kafka")));
        CatalogServer server = CatalogServer.start(data.resolve("lake"), 0, Map.of("id", "s"));
        Lake lake = Lake.open(server.settings("id"))) {
      Settings settings = outside(broker, server.settings("id"));
      Topics.create(settings.kafka(), Duration.ofDays(1));
      lake.createTables();
      assertThat(run("--format csv").lines()).singleElement().asString().endsWith(",differences");

      Path log = data.resolve("a.log");
      Files.writeString(
          log, "8=FIX.4.4|9=0|35=D|49=F|56=B|34=7|52=20260302-15:00:00|11=C|10=000|\n");
      Run never = run("--format csv " + log);
      assertThat(never.status()).isEqualTo(1);
      assertThat(never.out()).contains("a.log,1,1,0,1,DIFFERENT,", "message 7. Nothing has been");

      try (Loader loader = new Loader(settings.kafka(), settings.catalog(), Duration.ZERO)) {
        loader.publish(new FeedFile(log, DecodeOptions.of("a.log")), new LoadListener() {});
      }

      Run table = run("--wait 0");
      assertThat(table.status()).isEqualTo(1);
      assertThat(table.out()).contains(" WAITING\n\nChannel F>B on 2026-03-02: ", "in Kafka but");
      assertThat(run("--wait 0 --channel F>B --format json").out())
          .startsWith("{\"channel\":\"F>B\",\"day\":\"2026-03-02\",\"received\":1,\"stored\":1,")
          .contains("\"verdict\":\"WAITING\",\"differences\":[\"Channel F>B");
      assertThat(run("--wait 0 --from 2026-03-03").lines()).hasSize(2);
    }
  }

  // With every service outside, no stack has to run. Flink and Trino are never asked.
  private Settings outside(TestBroker broker, CatalogSettings catalog) throws IOException {
    List<String> lines = new ArrayList<>();
    catalog.properties().forEach((key, value) -> lines.add("catalog.client." + key + "=" + value));
    lines.add("kafka.shards=1");
    lines.add("kafka.client.bootstrap.servers=" + broker.address());
    lines.add("flink.url=" + catalog.properties().get("uri"));
    lines.add("trino.url=" + catalog.properties().get("uri"));
    Files.write(home.resolve("tapelake.properties"), lines);
    return Home.at(home).settings();
  }

  private Run run(String arguments) {
    return Run.of(
        Stream.concat(Stream.of("reconcile", "--home", home), Stream.of(arguments.split(" ")))
            .toArray());
  }
}
