package io.tapelake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogClientTest {
  private static final TableIdentifier TABLE = TableIdentifier.of("s", "a table+1");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));

  private CatalogServer server;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path folder) {
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret", "other", "secret"));
    this.client = server.settings("id").connect();
    client.createNamespace(TABLE.namespace());
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  @Test
  void anUnchangedTableIsNotReadAgain() throws IOException {
    client.createTable(TABLE, SCHEMA);
    Table table = client.loadTable(TABLE);
    Files.writeString(LocalFile.pathOf(location(table)), "no longer metadata");

    table.refresh();
    assertThat(client.loadTable(TABLE).uuid()).isEqualTo(table.uuid());
  }

  @Test
  void aCommitsReplyServesEachConnectionWithTheSameSettings() throws IOException {
    client.createTable(TABLE, SCHEMA);
    Table table = client.loadTable(TABLE);
    table.updateProperties().set("k", "v").commit();

    try (RESTCatalog same = server.settings("id").connect();
        RESTCatalog other = server.settings("other").connect()) {
      assertThat(metadata(same.loadTable(TABLE))).isSameAs(metadata(table));
      assertThat(metadata(other.loadTable(TABLE))).isNotSameAs(metadata(table));
    }
  }

  @Test
  void aCommitsReplyDoesNotStandForALoadThatHadCredentials() {
    TableMetadata metadata = metadata(client.createTable(TABLE, SCHEMA));
    LoadTableResponse.Builder reply = LoadTableResponse.builder().withTableMetadata(metadata);
    LoadTableResponse plain = LoadTableResponse.builder().withTableMetadata(metadata).build();
    KnownTables tables = KnownTables.of(Map.of("uri", "vending"));

    tables.loaded("table", "1", reply.addConfig("s3.session-token", "token").build());
    tables.committed("table", "2", plain);
    assertThat(tables.find("table")).isNull();
  }

  @Test
  void theCatalogDoesNotReadAgainWhatItHasJustCommitted() throws IOException {
    Table table = client.createTable(TABLE, SCHEMA);
    table.newAppend().commit();
    Files.writeString(LocalFile.pathOf(location(table)), "no longer metadata");

    try (RESTCatalog other = server.settings("other").connect()) {
      Table same = other.loadTable(TABLE);
      same.newAppend().commit();
      assertThat(same.snapshots()).hasSize(2);

      Files.delete(LocalFile.pathOf(location(same)));
      assertThatThrownBy(() -> other.loadTable(TABLE)).hasMessageContaining(location(same));
    }
  }

  @Test
  void aCommitGoesToTheTableThatHasTheNameNow() {
    TableIdentifier renamed = TableIdentifier.of("s", "renamed");
    client.createTable(TABLE, SCHEMA).newAppend().commit();
    client.renameTable(TABLE, renamed);
    client.createTable(TABLE, SCHEMA).updateProperties().set("k", "v").commit();
    client.loadTable(renamed).newAppend().commit();

    assertThat(client.loadTable(TABLE).snapshots()).isEmpty();
    assertThat(client.loadTable(renamed).snapshots()).hasSize(2);
    assertThat(client.loadTable(renamed).properties()).doesNotContainKey("k");
  }

  @Test
  void othersChangesAreSeenAtOnce() throws IOException {
    client.createTable(TABLE, SCHEMA);
    Table table = client.loadTable(TABLE);
    try (RESTCatalog other = server.settings("other").connect()) {
      other.loadTable(TABLE).updateProperties().set("k", "v").commit();
      table.refresh();
      assertThat(table.properties()).containsEntry("k", "v");

      other.dropTable(TABLE, false);
      assertThatThrownBy(() -> client.loadTable(TABLE))
          .isInstanceOf(NoSuchTableException.class)
          .matches(failure -> !Outages.explain(failure));

      Table again = other.createTable(TABLE, SCHEMA);
      assertThat(client.loadTable(TABLE).uuid()).isEqualTo(again.uuid());
    }
  }

  @Test
  void aListenerHearsOfEachCommitAndCannotFailIt() throws IOException {
    List<String> heard = new ArrayList<>();
    CommitListener failing =
        (table, metadata) -> {
          heard.add(table + " " + metadata.metadataFileLocation());
          throw new IllegalStateException("the disk is full");
        };
    try (RESTCatalog writer = server.settings("id").connect(failing)) {
      Transaction staged = writer.newCreateTableTransaction(TABLE, SCHEMA);
      assertThat(heard).isEmpty();
      staged.commitTransaction();
      Table table = writer.loadTable(TABLE);
      String first = location(table);
      table.newAppend().commit();

      assertThat(heard).containsExactly(TABLE + " " + first, TABLE + " " + location(table));
      assertThat(client.loadTable(TABLE).snapshots()).hasSize(1);
    }
  }

  private static String location(Table table) {
    return metadata(table).metadataFileLocation();
  }

  private static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }
}
