package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.age;
import static io.tapelake.compaction.RetentionLake.files;
import static io.tapelake.compaction.RetentionLake.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.EventTable;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.FileAge;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.OffsetRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class OrphanRemovalTest extends RetentionLakeTest {
  private static final Duration OLD = Duration.ofDays(4);

  @Test
  void oldOrphansGoAndFilesThatAreNamedInAnotherSpellingStay() throws IOException {
    market
        .updateProperties()
        .set(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "false")
        .set(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "1")
        .commit();
    fixture.append();
    DataFile pending = pending();
    String respelt = pending.location().replace("file:///", "file:/").replace("/data/", "//data/");
    market
        .newAppend()
        .appendFile(DataFiles.builder(market.spec()).copy(pending).withPath(respelt).build())
        .commit();
    Path orphan = path(pending().location());
    Path notes = Files.writeString(orphan.resolveSibling("notes.txt"), "mine");
    Path cutShort =
        Files.createFile(path(market.location()).resolve("metadata/9.gz.metadata.json"));
    ageAll();

    assertThat(sweep(Instant.now())).containsExactly("market_data");

    assertThat(List.of(orphan, cutShort)).noneMatch(Files::exists);
    assertThat(notes).exists();
    assertThat(RewriteLake.rows(market)).hasSize(2);
    assertThat(files(market, "metadata"))
        .filteredOn(file -> file.toString().endsWith(".json"))
        .hasSize(3);
    assertThat(sweep(Instant.now())).isEmpty();
  }

  /** Failure 7 of the known ones: a file that waits for its commit looks like an orphan. */
  @Test
  void aFileThatAWriterMayStillCommitStays() throws IOException {
    fixture.append();
    DataFile pending = pending();
    age(path(pending.location()), FileAge.LIMIT);

    sweep(Instant.now().plus(Duration.ofDays(30)));
    commit(pending);

    assertThat(RewriteLake.rows(market)).hasSize(2);
    assertThatThrownBy(() -> new OrphanRemoval(lake, FileAge.LIMIT))
        .hasMessageContaining("a writer may still commit them");
  }

  @Test
  void aWriterRefusesAFileThatMayHaveBeenRemoved() throws IOException {
    fixture.append();
    DataFile fresh = pending();
    String old =
        fresh.location().replaceFirst("-at[0-9]+", "-at" + Instant.now().minus(OLD).toEpochMilli());
    age(Files.move(path(fresh.location()), path(old)), OLD);
    sweep(Instant.now());

    assertThatThrownBy(
            () -> commit(DataFiles.builder(market.spec()).copy(fresh).withPath(old).build()))
        .hasMessageContaining("may since have been removed as orphans");
    assertThat(RewriteLake.rows(market)).hasSize(1);
  }

  @Test
  void nothingGoesWhileANamedFileIsMissing() throws IOException {
    fixture.append();
    Path file = files(market, "data").get(0);
    Path renamed = Files.move(file, file.resolveSibling("restored.parquet"));
    ageAll();

    assertThatThrownBy(() -> sweep(Instant.now())).hasMessageContaining("its folder lacks 1 of");
    assertThat(renamed).exists();
  }

  @Test
  void nothingGoesFromAFolderThatAnotherTableHad() throws IOException {
    fixture.append();
    Path theirs = files(market, "data").get(0);
    lake.catalog().createNamespace(Namespace.of("attic"));
    lake.catalog().renameTable(Lake.identifier("market_data"), TableIdentifier.of("attic", "old"));
    lake.createTables();
    lake.table(EventTable.MARKET_DATA).newAppend().commit();
    ageAll();

    assertThatThrownBy(() -> sweep(Instant.now()))
        .hasMessageStartingWith("Cannot remove the orphans of table market_data");
    assertThat(theirs).exists();
  }

  private List<String> sweep(Instant now) {
    return fixture.run(new OrphanRemoval(lake, Duration.ofDays(3)), now);
  }

  private void ageAll() throws IOException {
    for (Path file : files(market, "")) {
      age(file, OLD);
    }
  }

  private DataFile pending() throws IOException {
    BatchBuilder builder = new BatchBuilder(EventTable.MARKET_DATA);
    builder.add(RewriteLake.event(EventTable.MARKET_DATA, "ACME", 0, 99));
    byte[] value = builder.take().setChannel("feed").build().toByteArray();
    try (BatchWriter writer = new BatchWriter(market, EventTable.MARKET_DATA)) {
      writer.write(Batch.parse(EventTable.MARKET_DATA, value, "topic", 0, 1));
      return writer.finish().get(0);
    }
  }

  private void commit(DataFile file) {
    GuardedCommits.append(market, List.of(file), List.of(new OffsetRange("topic", "id", 0, 1, 2)));
  }
}
