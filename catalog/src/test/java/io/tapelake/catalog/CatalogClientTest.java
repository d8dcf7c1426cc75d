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
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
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
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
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
  void othersChangesAreSeenAtOnce() throws IOException {
    client.createTable(TABLE, SCHEMA);
    Table table = client.loadTable(TABLE);
    try (RESTCatalog other = server.settings("id").connect()) {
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
    return ((HasTableOperations) table).operations().current().metadataFileLocation();
  }
}
