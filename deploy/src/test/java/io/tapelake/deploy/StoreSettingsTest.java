package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.catalog.StoreFileIO;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreSettingsTest {
  private static final String DELEGATION = "header.X-Iceberg-Access-Delegation";
  private static final String OUTSIDE = "catalog.client.uri=https://catalog.example.com\n";

  @TempDir Path folder;

  @Test
  void aLocalLakeIsLeftAlone() throws IOException {
    assertThat(read("").client()).isEmpty();
    assertThat(read("").trino()).isEmpty();
  }

  @Test
  void eachProgramGetsTheStoreInItsOwnWords() throws IOException {
    StoreSettings store =
        read(
            """
            catalog.warehouse=s3://lake/tables/
            s3.endpoint=https://s3.example.com
            s3.access-key-id=id
            s3.secret-access-key=secret
            s3.kms-key=alias/lake
            s3.kms-key.orders=alias/orders
            """);

    assertThat(store.server())
        .containsEntry("warehouse", "s3://lake/tables")
        .containsEntry("tapelake.kms-key.orders", "alias/orders");
    assertThat(store.client())
        .isEqualTo(
            Map.of(
                "io-impl", StoreFileIO.class.getName(),
                "s3.endpoint", "https://s3.example.com",
                "client.region", "us-east-1",
                "s3.access-key-id", "id",
                "s3.secret-access-key", "secret",
                "tapelake.kms-key", "alias/lake",
                "tapelake.kms-key.orders", "alias/orders"));
    assertThat(store.trino())
        .containsEntry("s3.aws-secret-key", "secret")
        .containsEntry("s3.sse.kms-key-id", "alias/lake");
  }

  @Test
  void anOutsideCatalogIsAskedForCredentialsUnlessThatIsTurnedOff() throws IOException {
    assertThat(read(OUTSIDE).client()).containsEntry(DELEGATION, "vended-credentials");
    assertThat(read(OUTSIDE + "s3.vended-credentials=false").client()).containsOnlyKeys("io-impl");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "s3.endpiont=x | Did you mean s3.endpoint?",
        "s3.access-key=x | Did you mean s3.access-key-id?",
        "s3.path-style=true | Did you mean s3.path-style-access?",
        "s3.kms_key.orders=x | Did you mean s3.kms-key.orders?",
        "s3.kms-key.market-data=x | Did you mean s3.kms-key.market_data?",
        "s3.write.storage-class=x | go under catalog.client.",
        "s3.endpoint=s3.example.com | not an address",
        "s3.path-style-access=yes | true or false",
        "s3.kms-key.orders=two words | id, alias or ARN",
        "s3.secret-access-key=x | go together",
        "catalog.warehouse=/var/lake | s3://bucket/folder",
        "catalog.warehouse=s3://lake//a | s3://bucket/folder"
      })
  void aBadLineIsRefusedByItsKey(String line, String advice) {
    assertThatThrownBy(() -> read(line))
        .isInstanceOf(TapelakeException.class)
        .hasMessageStartingWith(
            "Cannot use " + line.substring(0, line.indexOf('=')) + " in " + folder)
        .hasMessageContaining(advice);
  }

  @Test
  void aKeyForATableThatIsNotThereIsPointedOut() throws IOException {
    try (CatalogServer server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
        Lake lake = Lake.open(server.settings("id"))) {
      lake.createTables();

      assertThat(read("s3.kms-key.orders=a\ns3.kms-key.order=b").unusedKeys(lake))
          .containsExactly("There is no table order, so s3.kms-key.order is not used.");
    }
  }

  private StoreSettings read(String lines) throws IOException {
    Files.writeString(folder.resolve("tapelake.properties"), lines);
    return new StoreSettings(Home.at(folder).settings().values());
  }
}
