package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;
import static io.tapelake.cli.SharedStack.sql;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.alerting.AlertLog;
import io.tapelake.console.api.Json;
import io.tapelake.deploy.Home;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The queue of the console that {@code up} starts, through the real Trino. */
@ExtendWith(SharedStack.class)
@Timeout(180)
class QueueTest {
  private static final LocalDate DAY = LocalDate.of(2021, 7, 14);
  private static final long START_NS = 1_626_271_200_000_000_001L;
  private static final String ODD_SYMBOL = "<b>O'Q?%s";

  private static URI console;
  private static HttpClient owner;

  @BeforeAll
  @Timeout(180)
  static void raiseAlerts() throws Exception {
    try (AlertLog log = new AlertLog(Home.at(SharedStack.home()).settings().kafka(), "queue")) {
      log.publish(
          List.of(
              alert("q5", 1, 50, 0, "QUEUE-A", "QUE"),
              alert("q4", 1, 70, 1, "QUEUE-B", ODD_SYMBOL),
              alert("q3", 1, 70, 1, "QUEUE-A", "QUE"),
              alert("q9", 1, 70, 0, null, "QUE"),
              alert("q1", 1, 10, 0, "QUEUE-B", "QUE"),
              alert("q1", 2, 90, 0, "QUEUE-B", "QUE"),
              alert("q6", 1, 40, 0, "QUEUE-A", "QUE"),
              alert("q6", 2, 0, 0, "QUEUE-A", "QUE")));
    }

    String[] link = run("console").lines().get(1).split("#token=", 2);
    console = URI.create(link[0]);
    owner = signIn(Map.of("token", link[1]));
    awaitRows(8, "alerts WHERE channel = 'queue'");
  }

  @Test
  void pagesFollowTheRankingThroughTies() throws Exception {
    List<String> ids = new ArrayList<>();
    String after = "";
    for (int page = 0; page < 3; page++) {
      JsonNode found = list(owner, "limit=2&after=" + after);
      ids.addAll(found.findValuesAsText("alert_id"));
      after = found.get("next").textValue();
    }

    assertThat(ids).containsExactly("q1", "q9", "q3", "q4", "q5", "q6");
    assertThat(after).isNull();
  }

  @Test
  void filtersTakeAnyTextAndFollowTheCase() throws Exception {
    JsonNode odd = list(owner, "symbol=" + URLEncoder.encode(ODD_SYMBOL, UTF_8));
    assertThat(odd.findValuesAsText("start_ns")).containsExactly(Long.toString(START_NS + 1));

    post(owner, "/v1/alerts/q4/case", Map.of("action", "CLOSE", "note", "A hedge."));

    assertThat(list(owner, "state=CLOSED,SUPERSEDED").findValuesAsText("state"))
        .containsExactly("CLOSED", "SUPERSEDED");
    assertThat(list(owner, "state=NEW&rule=spoofing").findValuesAsText("alert_id"))
        .containsExactly("q1", "q9", "q3", "q5");
  }

  @Test
  void aPageAndTheEarlierAlertsHaveEachAlertOnceAsItNowStands() throws Exception {
    JsonNode first = list(owner, "limit=1&owner=QUEUE-CLIENT&symbol=QUE").get("alerts").get(0);
    assertThat(first.get("version").asInt()).isEqualTo(2);
    assertThat(first.get("summary").asText()).endsWith("version 2.");
    assertThat(first.get("desk").asText()).isEqualTo("QUEUE-B");

    JsonNode earlier =
        send(owner, HttpRequest.newBuilder(console.resolve("/v1/alerts/q5/earlier")));
    assertThat(earlier.findValuesAsText("alert_id")).containsExactly("q1", "q6", "q9");
    assertThat(earlier.findValuesAsText("score")).containsExactly("90", "0", "70");
    assertThat(earlier.get("total").asText()).isEqualTo("3");
  }

  @Test
  void anAnalystSeesOneDeskWithClientsMaskedAndIsAudited(@TempDir Path home) throws Exception {
    String password = People.add("queue-analyst", "{desks: [QUEUE-A]}", home);
    assertThat(Run.of("console", "--home", home).lines()).containsExactly(console.toString());
    HttpClient analyst = signIn(Map.of("user", "queue-analyst", "password", password));

    JsonNode seen = list(analyst, "limit=9");

    assertThat(seen.findValuesAsText("alert_id")).containsExactly("q3", "q5", "q6");
    assertThat(seen.toString()).doesNotContain("QUEUE-CLIENT");
    assertThat(list(analyst, "owner=QUEUE-CLIENT").get("alerts")).isEmpty();
    assertThat(list(analyst, "owner=" + seen.findValue("owner").asText())).isEqualTo(seen);
    awaitRows(3, "audit WHERE person = 'queue-analyst' AND object = 'GET /v1/alerts'");
  }

  private static void awaitRows(int count, String from) throws InterruptedException {
    while (Integer.parseInt(sql("SELECT count(*) FROM " + from).get(0)) < count) {
      Thread.sleep(500);
    }
  }

  private static HttpClient signIn(Map<String, String> body) throws Exception {
    HttpClient client = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    post(client, "/v1/session", body);
    return client;
  }

  private static JsonNode list(HttpClient client, String query) throws Exception {
    return send(
        client, HttpRequest.newBuilder(console.resolve("/v1/alerts?date=" + DAY + "&" + query)));
  }

  private static void post(HttpClient client, String path, Object body) throws Exception {
    send(
        client,
        HttpRequest.newBuilder(console.resolve(path))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))));
  }

  private static JsonNode send(HttpClient client, HttpRequest.Builder request)
      throws IOException, InterruptedException {
    HttpResponse<byte[]> reply =
        client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
    assertThat(reply.statusCode()).as(new String(reply.body(), UTF_8)).isEqualTo(200);
    return Json.parse(reply.body());
  }

  /** One with no score is superseded. */
  private static Alert alert(
      String id, int version, int score, int later, String desk, String symbol) {
    long time = START_NS + later;
    return new Alert(
        id,
        version,
        score > 0 ? Alert.Status.OPEN : Alert.Status.SUPERSEDED,
        Alert.Source.REPLAY,
        Rule.SPOOFING,
        1,
        "QUEUE-CLIENT",
        List.of(),
        desk,
        symbol,
        DAY,
        time,
        time,
        time,
        score,
        1,
        "QUEUE-CLIENT placed orders, says version " + version + ".",
        List.of(),
        new TreeMap<>(),
        new TreeMap<>(),
        List.of(),
        0);
  }
}
