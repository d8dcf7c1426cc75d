package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmergencyCommandTest {
  @TempDir static Path home;

  @BeforeAll
  static void commitAndStopTheCatalog() {
    try (CatalogServer server =
            CatalogServer.start(home.resolve("data/catalog"), 0, Map.of("id", "secret"));
        Lake lake = Lake.open(server.settings("id"))) {
      lake.createTables();
      Ledger.createTables(lake);
      lake.table(EventTable.ORDERS).newAppend().commit();
      lake.table(EventTable.RECEIPTS).newAppend().commit();
      new Ledger(lake).copy();
    }
  }

  @Test
  void listsAndReadsWithNoServerAndChangesNothing() throws IOException {
    List<Path> before = files();
    List<String> tables = emergency("list --format csv").lines();
    assertThat(tables).hasSize(EventTable.values().length + 2);
    String commits = tables.get(2);
    assertThat(commits).startsWith("commits,CURRENT,");

    String filter = " --columns table_name,total_rows --where table_name=orders --format json";
    String row = "{\"table_name\":\"orders\",\"total_rows\":0}";
    assertThat(emergency("read commits" + filter).lines()).containsExactly(row);
    String location = commits.substring(commits.lastIndexOf(',') + 1);
    assertThat(emergency("read --metadata " + location + filter).lines()).containsExactly(row);
    assertThat(emergency("read commits --limit 1 --format json").lines()).hasSize(1);
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void namesWhatIsWrong() {
    assertThat(emergency("read order").err()).contains("Cannot find table order", "receipts");
    assertThat(emergency("read commits --symbol A").err()).contains("Cannot find column symbol");
    assertThat(emergency("list --store " + home.resolve("none")).err())
        .startsWith("Cannot find any table's location");
    assertThat(emergency("read --metadata " + home.resolve("1.metadata.json")).err())
        .startsWith("Cannot read " + home);
    assertThat(List.of("read", "read orders --where price", "read orders --limit -1"))
        .allMatch(words -> emergency(words).status() == 2);
  }

  private static Run emergency(String words) {
    return Run.of(
        Stream.concat(Stream.of("--home", home, "emergency"), Stream.of(words.split(" ", -1)))
            .toArray());
  }

  private static List<Path> files() throws IOException {
    try (Stream<Path> paths = Files.walk(home.resolve("data/catalog"))) {
      return paths.sorted().toList();
    }
  }
}
