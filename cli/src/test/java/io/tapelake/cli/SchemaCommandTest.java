package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.contract.Contract;
import io.tapelake.tables.Lake;
import io.tapelake.testing.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command against a real catalog, which the settings name as an outside one. */
class SchemaCommandTest {
  @TempDir private Path folder;
  private CatalogServer catalog;
  private String kafka;

  @BeforeEach
  void startCatalog() throws IOException {
    this.catalog = CatalogServer.start(folder.resolve("catalog"), 0, Map.of("test", "secret"));
    try (Lake lake = Lake.open(catalog.settings("test"))) {
      lake.createTables();
    }

    this.kafka = catalogAddress().replace("http://", "");
    settings("");
  }

  @AfterEach
  void stopCatalog() {
    catalog.close();
  }

  @Test
  void eachChangeSaysWhatItAffectsAndADryRunMakesNone() {
    List<String> planned = run("schema add orders.level 7001 int --dry-run").lines();
    assertThat(mapped()).isEmpty();
    assertThat(run("schema add orders.level 7001 int").lines())
        .isEqualTo(planned)
        .anyMatch(line -> line.contains("Stored rows: the column is null"));
    assertThat(run("schema add orders.level 7001 int").err()).contains("Nothing to change.");
    assertThat(run("schema rename orders.level tier").out()).contains("that name level must");
    assertThat(run("schema widen orders.tier long").out()).contains("from int to long");
    assertThat(mapped()).containsExactly("orders,tier,long,7001");
    assertThat(run("schema list orders").out()).contains("ts_ns,long", "tier,long,7001");

    assertRefused("schema widen orders.tier int", "from long to int: that narrows it");
    assertRefused("schema drop orders.symbol --discard-values", "it is built in");
    assertRefused("schema drop tier", "write it like orders.strategy");
    assertThat(run("schema drop orders.tier").out()).contains("tag 7001 stays in extra");
    assertThat(mapped()).isEmpty();
  }

  @Test
  void aColumnWithALineChangesOnlyThroughThatLine() throws IOException {
    settings("column.orders.level=7001 int");
    run("schema apply").lines();
    run("schema add orders.desk_code 7002 string").lines();
    for (String command :
        List.of("rename orders.level tier", "widen orders.level long", "drop orders.level")) {
      assertRefused("schema " + command, "column.orders.level: edit that line");
    }

    settings("column.orders.tier=7001 long");
    assertRefused("schema drop orders.level", "column.orders.tier: edit that line");
    run("schema apply").lines();
    settings("column.market_data.note=note string\ncolumn.orders.tier=7001 int");
    assertRefused("schema apply", "narrows it");
    settings("");
    assertThat(run("schema apply").err()).contains("Nothing to change.");
    assertThat(mapped()).containsExactly("orders,tier,long,7001", "orders,desk_code,string,7002");
  }

  @Test
  void upAppliesTheLinesAndRegistersTheContract() throws Exception {
    try (TestBroker broker = new TestBroker(Files.createDirectory(folder.resolve("kafka")))) {
      this.kafka = broker.address();
      settings("column.orders.strategy=7001 string");

      // It gets as far as Trino, which this test has none of.
      assertThat(run("up").err()).contains("Add orders.strategy string", "Cannot use Trino");
      assertThat(mapped()).containsExactly("orders,strategy,string,7001");

      int version = Contract.current().version();
      assertThat(run("schema contract").lines().get(1)).matches(version + ",[0-9]+,same");
      assertThat(run("schema contract " + version).lines()).contains("orders,ts_ns,long");
      assertRefused("schema contract 999", "Cannot find contract version 999");
      Run.of("--home", folder, "schema", "contract", version, "--out", folder.resolve("a")).lines();
      assertThat(folder.resolve("a/contract-" + version + ".binpb"))
          .hasBinaryContent(Contract.current().descriptorSet());
    }
  }

  private String catalogAddress() {
    return catalog.settings("test").properties().get("uri");
  }

  // With every service outside, no stack has to run. Those that are not used are given the catalog.
  private void settings(String lines) throws IOException {
    StringBuilder text = new StringBuilder(lines + "\n");
    catalog
        .settings("test")
        .properties()
        .forEach((key, value) -> text.append("catalog.client." + key + "=" + value + "\n"));
    text.append("kafka.shards=1\nkafka.client.bootstrap.servers=" + kafka + "\n");
    text.append("flink.url=" + catalogAddress() + "\ntrino.url=" + catalogAddress() + "\n");
    Files.writeString(folder.resolve("tapelake.properties"), text);
  }

  private Run run(String command) {
    return Run.of(
        Stream.concat(Stream.of(command.split(" ")), Stream.of("--home", folder, "--format=csv"))
            .toArray());
  }

  private void assertRefused(String command, String cause) {
    Run run = run(command);
    assertThat(run.err()).contains(cause);
    assertThat(run.status()).isEqualTo(1);
  }

  private List<String> mapped() {
    return run("schema").lines().stream()
        .skip(1)
        .map(l -> l.replaceFirst(",false,.*", ""))
        .toList();
  }
}
