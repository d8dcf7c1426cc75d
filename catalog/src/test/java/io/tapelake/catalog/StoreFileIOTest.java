package io.tapelake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.StandIn.Seen;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.util.SerializationUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreFileIOTest {
  private static final TableIdentifier ORDERS = TableIdentifier.of("surveillance", "orders");
  private static final String FILE = StandIn.TABLE + "/data/a.parquet";
  private static final Map<String, String> ASKING =
      Map.of("header.X-Iceberg-Access-Delegation", "vended-credentials");

  private StandIn server;

  @BeforeEach
  void start() throws IOException {
    this.server = new StandIn();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "orders/data/ts_hour=2026-03-02-14/a.parquet, for-orders",
    "orders/metadata/snap-1.avro, for-orders",
    "orders-0123456789abcdef0123456789abcdef/data/a.parquet, for-orders",
    "orders_replayed/data/a.parquet, usual",
    "_tapelake_locations/1/2.json, usual"
  })
  void aFileIsEncryptedWithItsTablesKey(String file, String key) throws IOException {
    FileIO io =
        io(Map.of(StoreFileIO.KMS_KEY, "usual", StoreFileIO.KMS_KEY + ".orders", "for-orders"));

    // As a rewrite's tasks get it.
    write(
        SerializationUtil.deserializeFromBytes(SerializationUtil.serializeToBytes(io)),
        "s3://lake/data/surveillance/" + file);

    assertThat(headers("x-amz-server-side-encryption")).containsExactly("aws:kms");
    assertThat(headers("x-amz-server-side-encryption-aws-kms-key-id")).containsExactly(key);
  }

  @Test
  void withNoKeyTheBucketDecides() throws IOException {
    write(io(Map.of(StoreFileIO.KMS_KEY + ".alerts", "for-alerts")), FILE);

    assertThat(headers("x-amz-server-side-encryption")).singleElement().isNull();
  }

  @Test
  void aMissingFileFailsAsALocalOneDoes() {
    assertThatThrownBy(() -> io(Map.of()).newInputFile(FILE, 10).newStream().read())
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining(FILE);
  }

  @Test
  void localFilesStayLocalAndOtherStoresAreRefused(@TempDir Path folder) throws IOException {
    write(io(Map.of()), "file://" + folder.resolve("a"));

    assertThat(folder.resolve("a")).hasSize(1);
    assertThatThrownBy(() -> write(io(Map.of()), "gs://lake/a"))
        .hasMessageContainingAll("gs://lake/a", "io-impl");
  }

  @Test
  void vendedCredentialsServeTheirTableThroughOneClient() throws IOException {
    try (RESTCatalog catalog = new CatalogSettings(with(ASKING)).connect()) {
      write(catalog.loadTable(ORDERS).io(), FILE);
      FileIO again = catalog.loadTable(ORDERS).io();
      ((SupportsBulkOperations) again).deleteFiles(List.of(FILE));
    }

    assertThat(server.requests).extracting(Seen::accessKey).containsExactly("vended-1", "vended-1");
  }

  @Test
  void aTableThatIsKeptOpenRenewsCredentialsThatAreAboutToExpire() throws IOException {
    server.vendFor(Duration.ofSeconds(30));
    try (RESTCatalog catalog = new CatalogSettings(with(ASKING)).connect()) {
      FileIO io = catalog.loadTable(ORDERS).io();
      write(io, FILE);
      server.vendFor(Duration.ofHours(1));
      write(io, FILE);
      write(io, FILE);
    }

    List<String> keys = server.requests.stream().map(Seen::accessKey).toList();
    assertThat(keys).hasSize(3).allMatch(key -> key.startsWith("vended-"));
    assertThat(keys.get(1)).isNotEqualTo(keys.get(0)).isEqualTo(keys.get(2));
  }

  private Map<String, String> with(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(server.properties());
    properties.putAll(more);
    return properties;
  }

  private FileIO io(Map<String, String> more) {
    FileIO io = new StoreFileIO();
    io.initialize(with(more));
    return io;
  }

  private List<String> headers(String name) {
    return server.requests.stream().map(request -> request.headers().getFirst(name)).toList();
  }

  private static void write(FileIO io, String location) throws IOException {
    try (OutputStream out = io.newOutputFile(location).create()) {
      out.write(1);
    }
  }
}
