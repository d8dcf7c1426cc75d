package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
import io.tapelake.compaction.Retention;
import io.tapelake.compaction.RetentionPolicy;
import io.tapelake.compaction.Task;
import io.tapelake.deploy.Home;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** One pack through all that later befalls a lake. Each step needs those before it. */
@ExtendWith(SharedStack.class)
@Timeout(300)
class EvidenceCommandTest {
  private static final List<String> TABLES = List.of("orders", "market_data", "alerts", "receipts");
  private static final String TITLE = "=HYPERLINK(\"x\") <img src=x> O'NEIL";

  @TempDir Path folder;

  @Test
  void aPackOutlivesMaintenanceButNoChangeToItselfOrItsRows() throws IOException {
    SpoofedDay day = new SpoofedDay();
    run("ingest", day.writeItch(folder), day.writeLog(folder)).lines();
    run("surveil", "--date", SpoofedDay.DAY).lines();
    String alert =
        firstCell(run("alerts", "--symbol", SpoofedDay.SYMBOL, "--date", SpoofedDay.DAY));
    String caseId = firstCell(run("case", "open", alert, "--title", TITLE, "--by", "O'NEIL"));
    assertThat(run("case", "list", "--alert", alert).lines().get(1))
        .startsWith(caseId + ",OPEN,\"'=HYPERLINK(\"\"x\"\") <img src=x> O'NEIL\"");

    Path pack = folder.resolve("pack.zip");
    Run created = run("evidence", "create", caseId, "--out", pack, "--by", "analyst");
    assertThat(created.status()).as(created.err()).isZero();
    assertThat(created.err()).contains("is in doubt").doesNotContain("tapelake book", "lacks");
    assertHoldsTheSpoofAsText(pack);
    assertThat(run("evidence", "create", caseId, "--out", pack).err()).contains("it exists");

    try (Lake lake = Lake.open(Home.at(SharedStack.home()).settings().catalog())) {
      Table orders = lake.table(EventTable.ORDERS);
      run("ingest", day.busted().writeLog(folder)).lines();
      long bust = lake.table(EventTable.ORDERS).currentSnapshot().snapshotId();
      maintain(lake);
      assertThat(lake.table(EventTable.ORDERS).snapshot(bust)).isNull();
      assertThat(run("evidence", "verify", pack).lines())
          .hasSize(11)
          .noneMatch(line -> line.contains("NOTE"));

      assertFailsWithAChangedByte(pack);
      assertFailsWithChangedRows(pack, orders);
    }
  }

  private static void assertHoldsTheSpoofAsText(Path pack) throws IOException {
    JsonNode book = new ObjectMapper().readTree(file(pack, "alert-1/book.json"));
    String offers = "10.05 200 0, 10.06 400 0";
    assertThat(levels(book, "before")).isEqualTo("10 100 0, 9.99 250 0, " + offers);
    assertThat(levels(book, "during"))
        .isEqualTo("10.01 5000 5000, 10 100 0, 9.99 250 0, 10.03 100 100, " + offers);
    assertThat(levels(book, "after")).isEqualTo(levels(book, "before"));

    assertThat(file(pack, "alert-1/orders.jsonl"))
        .hasLineCount(4)
        .contains("\"account\":\"=1+1<b>'\"");
    assertThat(file(pack, "alert-1/messages.txt")).contains("58=<script>x</script>\\x0155=O'NEIL");
    assertThat(file(pack, "completeness.json")).contains("EVID.itch", "EVIDVENUE>EVIDFIRM");
    assertThat(file(pack, "report.html"))
        .contains("=1+1&#60;b&#62;&#39; cancelled 1 order to buy 5,000 at 10.01 on EVID.")
        .doesNotContain("<script", "<img", "O'NEIL");
  }

  private void maintain(Lake lake) {
    CompactionSettings settings =
        new CompactionSettings(8 << 20, 2, 2, Duration.ZERO, Duration.ZERO, folder.resolve("sort"));
    List<Task> rewrites =
        new Compaction(lake, settings)
            .due(Instant.now()).stream()
                .filter(
                    task -> SpoofedDay.DAY.equals(task.day()) && TABLES.contains(task.subject()))
                .toList();
    assertThat(rewrites).extracting(Task::subject).containsOnly("orders", "market_data");
    rewrites.forEach(task -> assertThat(task.work().get()).isNotBlank());

    // Only what the ledger has copied may expire.
    new Ledger(lake).copy();
    new Retention(lake, RetentionPolicy.NOTHING)
        .due(Instant.now()).stream()
            .filter(task -> TABLES.contains(task.subject()))
            .forEach(task -> assertThat(task.work().get()).isNotBlank());
  }

  private void assertFailsWithAChangedByte(Path pack) throws IOException {
    byte[] bytes = Files.readAllBytes(pack);
    bytes[bytes.length - 30]++;
    Run changed = run("evidence", "verify", Files.write(folder.resolve("changed.zip"), bytes));
    assertThat(changed.status()).isEqualTo(1);
    assertThat(changed.out()).contains("archive,DIFFERENT", "the zip's own bytes have changed");
  }

  /** One in a file of the pinned commit, and one in today's table. Both are put back. */
  private static void assertFailsWithChangedRows(Path pack, Table pinned) throws IOException {
    Map<Path, byte[]> originals = new HashMap<>();
    try (CloseableIterable<FileScanTask> tasks =
        pinned.newScan().filter(Expressions.equal("venue", SpoofedDay.VENUE)).planFiles()) {
      for (FileScanTask task : tasks) {
        Path file = Path.of(task.file().location().replaceFirst("^file:", ""));
        originals.put(file, Files.readAllBytes(file));
      }
    }

    String update =
        "UPDATE market_data SET quantity = %d WHERE venue = 'EVID' AND sequence = 9 AND trading_date = DATE '"
            + SpoofedDay.DAY
            + "'";
    try {
      // So short a dictionary is stored as it is.
      for (Map.Entry<Path, byte[]> file : originals.entrySet()) {
        String text =
            new String(file.getValue(), ISO_8859_1).replace(SpoofedDay.TRADER, "somebody");
        Files.write(file.getKey(), text.getBytes(ISO_8859_1));
      }

      run("sql", update.formatted(4999)).lines();
      Run changed = run("evidence", "verify", pack);
      assertThat(changed.status()).isEqualTo(1);
      assertThat(changed.out().lines().filter(line -> !line.contains(",OK,")).skip(1))
          .satisfiesExactly(
              line ->
                  assertThat(line).contains("orders.jsonl,DIFFERENT", "pinned", "trader somebody"),
              line ->
                  assertThat(line)
                      .contains(
                          "market.jsonl,DIFFERENT", "today's", "quantity 4999 instead of 5000"));
    } finally {
      for (Map.Entry<Path, byte[]> file : originals.entrySet()) {
        Files.write(file.getKey(), file.getValue());
      }

      run("sql", update.formatted(5000)).lines();
    }
  }

  private static String levels(JsonNode book, String moment) {
    JsonNode venue = book.path(moment).path("venues").path(SpoofedDay.VENUE);
    return Stream.concat(venue.path("bids").valueStream(), venue.path("offers").valueStream())
        .map(
            level ->
                Stream.of("price", "quantity", "owner_quantity")
                    .map(name -> level.path(name).asText()))
        .map(values -> values.collect(Collectors.joining(" ")))
        .collect(Collectors.joining(", "));
  }

  private static String file(Path pack, String name) throws IOException {
    try (ZipFile zip = new ZipFile(pack.toFile())) {
      return new String(zip.getInputStream(zip.getEntry(name)).readAllBytes(), UTF_8);
    }
  }

  private static String firstCell(Run run) {
    return run.lines().get(1).replaceFirst(",.*", "");
  }
}
