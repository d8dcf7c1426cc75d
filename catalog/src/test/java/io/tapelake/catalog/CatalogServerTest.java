package io.tapelake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogServerTest {
  private static final Map<String, String> SECRETS = Map.of("writer", "s3cret");
  private static final TableIdentifier TABLE = TableIdentifier.of("surveillance", "orders");

  private Path folder;
  private CatalogServer server;
  private RESTCatalog client;

  @BeforeEach
  void start(@TempDir Path parent) {
    this.folder = parent.resolve("my lake #1 100%20 a+b?c=d");
    this.server = CatalogServer.start(folder, 0, SECRETS);
    this.client = server.settings("writer").connect();
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    server.close();
  }

  @Test
  void commitsAndTokensOutliveARestart() {
    append(createTable(), "first");
    int port = server.uri().getPort();
    server.close();
    this.server = CatalogServer.start(folder, port, SECRETS);

    Table table = client.loadTable(TABLE);
    assertThat(table.currentSnapshot().summary()).containsEntry("total-records", "1");
    assertThat(table.location()).isEqualTo("file://" + folder + "/warehouse/surveillance/orders");
    assertThat(folder.resolve("catalog.db")).isNotEmptyFile();
  }

  @Test
  void concurrentCommitsAllLandOnce() {
    createTable();
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 4)
            .mapToObj(
                writer ->
                    CompletableFuture.runAsync(
                        () -> {
                          for (int i = 0; i < 5; i++) {
                            append(client.loadTable(TABLE), writer + "-" + i);
                          }
                        },
                        task -> new Thread(task).start()))
            .toList();
    writers.forEach(CompletableFuture::join);

    Table table = client.loadTable(TABLE);
    assertThat(table.history()).hasSize(20);
    assertThat(table.newScan().planFiles())
        .extracting(task -> task.file().location())
        .hasSize(20)
        .doesNotHaveDuplicates();
  }

  @Test
  void refusesAWrongSecretWithoutShowingIt() {
    CatalogSettings wrong = CatalogSettings.ofEmbeddedServer(server.uri(), "writer", "guess");

    assertThatThrownBy(wrong::connect)
        .isInstanceOf(TapelakeException.class)
        .hasMessageStartingWith("Cannot connect to the catalog at " + server.uri())
        .hasMessageContaining("The client id or secret is wrong")
        .hasMessageNotContaining("guess");
  }

  @Test
  void settingsPrintNoSecret() {
    CatalogSettings settings =
        new CatalogSettings(
            Map.of("uri", "https://me:one@lake/api", "credential", "two", "header.Key", "three"));

    assertThat(settings)
        .hasToString("CatalogSettings{credential=***, header.Key=***, uri=https://lake/api}");
  }

  @Test
  void changesNothingWithoutAToken() throws Exception {
    assertThat(createNamespace("", "{\"namespace\":[\"a\"]}").statusCode()).isEqualTo(401);
    assertThat(client.listNamespaces()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "{", "null", "[]", "{}"})
  void callsBadJsonABadRequest(String body) throws Exception {
    assertThat(createNamespace(token(), body).statusCode()).isEqualTo(400);
  }

  @Test
  void refusesAnOversizedRequestBeforeReadingIt() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.uri().getPort())) {
      String head =
          "POST /v1/namespaces HTTP/1.1\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
              .formatted(token(), CatalogHandler.LARGEST_REQUEST_BYTES + 1);
      socket.getOutputStream().write(head.getBytes(UTF_8));
      socket.shutdownOutput();

      assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).lines())
          .anyMatch(line -> line.startsWith("HTTP/1.1 413"))
          .anyMatch(line -> line.contains("more than 16777216 bytes"));
    }
  }

  @Test
  void namesATakenPort() {
    int port = server.uri().getPort();

    assertThatThrownBy(() -> CatalogServer.start(folder.resolve("other"), port, SECRETS))
        .hasMessageStartingWith("Cannot start the catalog on port " + port);
  }

  private Table createTable() {
    client.createNamespace(TABLE.namespace());
    return client
        .buildTable(TABLE, new Schema(Types.NestedField.required(1, "id", Types.LongType.get())))
        .withProperty("commit.retry.num-retries", "100")
        .withProperty("commit.retry.min-wait-ms", "1")
        .withProperty("commit.retry.max-wait-ms", "20")
        .create();
  }

  private static void append(Table table, String name) {
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(table.location() + "/" + name + ".parquet")
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build())
        .commit();
  }

  private static String token() {
    return new Tokens(SECRETS, InstantSource.system())
        .grant(TokensTest.credentials("writer", "s3cret"), "")
        .token();
  }

  private HttpResponse<String> createNamespace(String token, String body) throws Exception {
    return HttpClient.newHttpClient()
        .send(
            HttpRequest.newBuilder(server.uri().resolve("/v1/namespaces"))
                .header("Authorization", "Bearer " + token)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString());
  }
}
