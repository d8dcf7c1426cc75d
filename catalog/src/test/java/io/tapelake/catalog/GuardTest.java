package io.tapelake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tapelake.catalog.CatalogRules.Refusal;
import io.tapelake.catalog.CatalogRules.Use;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The engine may do all but write {@code audit}, and the reader may only read {@code orders}. */
class GuardTest {
  private static final Map<String, String> SECRETS =
      Map.of("owner", "one", "engine", "two", "reader", "three");
  private static final TableIdentifier ORDERS = TableIdentifier.of("s", "orders");
  private static final TableIdentifier AUDIT = TableIdentifier.of("s", "audit");
  private static final List<Refusal> REFUSALS = new CopyOnWriteArrayList<>();
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private static CatalogServer server;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    CatalogRules.Grants grants =
        (client, use, schema, name) ->
            switch (client) {
              case "engine" -> use == Use.READ || !name.equals("audit");
              case "reader" -> use == Use.READ && name.equals("orders");
              default -> true;
            };
    server =
        CatalogServer.start(
            folder, 0, SECRETS, new CatalogRules(Duration.ofHours(1), grants, REFUSALS::add));
    try (RESTCatalog owner = server.settings("owner").connect()) {
      Schema schema = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
      owner.createNamespace(ORDERS.namespace());
      owner.createTable(ORDERS, schema);
      owner.createTable(AUDIT, schema);
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void forget() {
    REFUSALS.clear();
  }

  @Test
  void aReaderReadsItsTablesAndCannotCommit() throws IOException {
    try (RESTCatalog reader = server.settings("reader").connect();
        RESTCatalog engine = server.settings("engine").connect()) {
      engine.loadTable(ORDERS).newAppend().commit();
      Table orders = reader.loadTable(ORDERS);

      assertThatThrownBy(() -> orders.newAppend().commit())
          .isInstanceOf(ForbiddenException.class)
          .hasMessageContaining("The client reader may not change s.orders");
      assertThatThrownBy(() -> reader.loadTable(AUDIT))
          .hasMessageContaining("The client reader may not read s.audit");
      assertThat(engine.loadTable(ORDERS).snapshots()).hasSize(1);
      assertThat(REFUSALS)
          .extracting(Refusal::client, Refusal::use, Refusal::object)
          .containsExactly(
              tuple("reader", Use.WRITE, "s.orders"), tuple("reader", Use.READ, "s.audit"));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          engine | POST   | namespaces/s/tables/audit   | {'requirements':[],'updates':[]}      | s.audit
          engine | POST   | namespaces/s/tables/%61udit | {'requirements':[],'updates':[]}      | s.audit
          engine | DELETE | namespaces/s/tables/audit?purgeRequested=true | {}                  | s.audit
          engine | POST   | tables/rename               | {'source':AUDIT,'destination':OTHER}  | s.audit
          engine | POST   | tables/rename               | {'source':ORDERS,'destination':AUDIT} | s.audit
          engine | POST   | views/rename                | {'source':OTHER,'destination':AUDIT}  | s.audit
          engine | POST   | namespaces/s/register       | {'name':'x','metadata-location':'x'}  | s.audit
          engine | POST   | transactions/commit | {'table-changes':[{'identifier':ORDERS,NOTHING},{'identifier':AUDIT,NOTHING}]} | s.audit
          reader | POST   | namespaces/s/tables | {'name':'x','schema':{'type':'struct','fields':[]}} | s.x
          reader | DELETE | namespaces/s/views/x        | {}                                    | s.x
          reader | POST   | namespaces                  | {'namespace':['t']}                   | t
          reader | POST   | namespaces/s/properties     | {'updates':{'location':'x'}}          | s
          reader | DELETE | namespaces/s                | {}                                    | s
          """)
  void everyWayToChangeATableNeedsItsGrant(
      String client, String method, String path, String body, String object) throws Exception {
    String json =
        body.replace("AUDIT", "{'namespace':['s'],'name':'audit'}")
            .replace("ORDERS", "{'namespace':['s'],'name':'orders'}")
            .replace("OTHER", "{'namespace':['s'],'name':'other'}")
            .replace("NOTHING", "'requirements':[],'updates':[]")
            .replace('\'', '"');

    assertThat(send(token(client, Instant.now()), method, path, json)).isEqualTo(403);
    assertThat(REFUSALS)
        .extracting(Refusal::client, Refusal::object)
        .containsExactly(tuple(client, object));
  }

  @ParameterizedTest
  @CsvSource({"engine, true", "owner, false"})
  void aPurgeDeletesFilesOnlyForAClientThatMayWriteEveryTable(String client, boolean isKept)
      throws IOException {
    TableIdentifier scratch = TableIdentifier.of("s", "scratch_" + client);
    try (RESTCatalog catalog = server.settings(client).connect()) {
      Table table = catalog.createTable(scratch, catalog.loadTable(ORDERS).schema());
      table.newAppend().commit();
      String file = table.currentSnapshot().manifestListLocation();

      assertThat(catalog.dropTable(scratch, /* purge= */ true)).isTrue();
      assertThat(catalog.tableExists(scratch)).isFalse();
      assertThat(table.io().newInputFile(file).exists()).isEqualTo(isKept);
    }
  }

  @Test
  void reportsAnExpiredTokenAndAWrongSecretButNoProbe() throws Exception {
    String expired = token("owner", Instant.parse("2026-01-05T09:30:00Z"));
    String form = "grant_type=client_credentials&client_id=owner&client_secret=guess";

    assertThat(send(expired, "GET", "namespaces", "")).isEqualTo(401);
    assertThat(send(expired + "x", "GET", "namespaces", "")).isEqualTo(401);
    assertThat(send("", "POST", "oauth/tokens", form)).isEqualTo(401);
    assertThat(send("", "GET", "config", "")).isEqualTo(401);
    assertThat(REFUSALS)
        .extracting(Refusal::client, Refusal::cause)
        .containsExactly(
            tuple("owner", "The token expired at 2026-01-06T09:30:00Z"),
            tuple("", "The token is missing or not genuine"),
            tuple("", "The secret offered for owner is wrong"));
  }

  @Test
  void aFloodIsCountedAndHidesNoOtherClient() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-01-05T09:30:00Z"));
    RefusalLimit limit = new RefusalLimit(now::get);
    for (int i = 0; i < RefusalLimit.PER_MINUTE; i++) {
      assertThat(limit.admit("")).hasValue(0);
    }

    assertThat(limit.admit("")).isEmpty();
    assertThat(limit.admit("")).isEmpty();
    assertThat(limit.admit("reader")).hasValue(0);
    now.set(now.get().plusSeconds(60));
    assertThat(limit.admit("")).hasValue(2);
  }

  private static String token(String client, Instant issued) {
    return new Tokens(SECRETS, () -> issued)
        .grant(TokensTest.credentials(client, SECRETS.get(client)), "")
        .token();
  }

  private static int send(String token, String method, String path, String body) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(server.uri().resolve("/v1/" + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }

    return HTTP.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode();
  }
}
