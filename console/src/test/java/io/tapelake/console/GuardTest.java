package io.tapelake.console;

import static io.tapelake.console.TestConsole.json;
import static io.tapelake.console.TestConsole.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.console.api.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds for every route. They are taken from the description, so a new one is covered. */
class GuardTest {
  private TestConsole console;
  private String owner;
  private JsonNode description;
  private final List<Operation> operations = new ArrayList<>();

  private record Operation(String name, JsonNode described) {}

  @BeforeEach
  void start(@TempDir Path folder) {
    console = new TestConsole(folder);
    owner = console.cookie("owner");
    description = json(console.get("/v1/openapi.json", owner).body());
    for (Map.Entry<String, JsonNode> path : description.get("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        if (!method.getKey().equals("parameters")) {
          String name = method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey();
          operations.add(new Operation(name, method.getValue()));
        }
      }
    }

    assertThat(operations).extracting(Operation::name).contains("GET /v1/stream/alerts");
  }

  @AfterEach
  void stop() {
    console.close();
  }

  @Test
  void aRequestThatIsNotSignedInIsRefused() {
    operations.removeIf(operation -> operation.name().equals("POST /v1/session"));
    for (Operation operation : operations) {
      assertRefused(operation, 401, Trail.NOBODY, "Accept", "*/*");
      assertRefused(operation, 401, Trail.NOBODY, "Cookie", owner + "0");
      assertRefused(operation, 401, Trail.NOBODY, "Authorization", "Basic ???");
    }
  }

  @Test
  void aRequestFromAnotherSiteIsRefusedEvenWithASession() throws IOException {
    for (Operation operation : operations) {
      for (String origin : List.of("https://other.test", "http://127.0.0.1:1", "null")) {
        assertRefused(operation, 403, Trail.NOBODY, "Cookie", owner, "Origin", origin);
      }

      for (String site : List.of("cross-site", "same-site")) {
        assertRefused(operation, 403, Trail.NOBODY, "Cookie", owner, "Sec-Fetch-Site", site);
      }

      assertThat(underHost("other.test", operation.name())).startsWith("HTTP/1.1 403");
    }

    assertThat(underHost("other.test", "GET /")).startsWith("HTTP/1.1 403");
    assertThat(underHost("other.test", "GET " + Console.PROBE)).startsWith("HTTP/1.1 200");
    assertThat(underHost("console.test", "GET /v1/session")).startsWith("HTTP/1.1 200");
    for (String origin : List.of("http://console.test", "http://127.0.0.1:" + console.port())) {
      HttpRequest.Builder own =
          console.request("/v1/session").headers("Cookie", owner, "Origin", origin);
      assertThat(send(own).statusCode()).isEqualTo(200);
    }
  }

  @Test
  void aPermissionIsNeededWhereTheDescriptionSaysSo() {
    String analyst = console.cookie("analyst");
    operations.removeIf(operation -> !operation.described().has("x-permission"));

    assertThat(operations)
        .extracting(Operation::name)
        .contains("GET /v1/health", "GET /v1/storage");
    operations.forEach(operation -> assertRefused(operation, 403, "analyst", "Cookie", analyst));
  }

  @Test
  void nothingIsSentThatCannotBeAudited() {
    assertThat(console.get("/v1/health", owner).body()).contains("FUND");
    assertThat(console.lastAudited()).isEqualTo("owner READ GET /v1/health ALLOWED");

    console.canAudit = false;

    assertThat(console.get("/v1/health", owner).body())
        .contains("UNAVAILABLE")
        .doesNotContain("FUND");
    assertThat(console.tryPassword("owner", TestConsole.PASSWORD).headers().map())
        .doesNotContainKey("set-cookie");
  }

  @Test
  void healthNamesNoClientToSomeoneWhoIsMasked() {
    console.people.put("ops", new Person("ops", true, Set.of(), false, Set.of(Permission.HEALTH)));

    String masked = console.get("/v1/health", console.cookie("ops")).body();

    assertThat(masked).doesNotContain("FUND", "ACCOUNT-7").contains("\"9223372036854775807\"");
    assertThat(json(masked).get("problems")).hasSize(2);
    assertThat(console.get("/v1/health", owner).body()).contains("FUND>BROKER", "ACCOUNT-7");
  }

  @Test
  void badParametersAreRefusedByName() {
    assertThat(console.get("/v1/session?&", owner).statusCode()).isEqualTo(200);
    for (String query :
        List.of(
            "symbl=A",
            "limit=1001",
            "limit=0",
            "date=2026-02-30",
            "state=NEW,",
            "after=9.x.a",
            "rule=a&rule=b")) {
      HttpResponse<String> reply = console.get("/v1/alerts?" + query, owner);

      assertThat(reply.statusCode()).as(query).isEqualTo(400);
      assertThat(reply.body()).contains("Cannot use `" + query.split("=", 2)[0] + "`");
      assertThat(console.lastAudited()).isEqualTo("owner READ GET /v1/alerts FAILED");
    }
  }

  @Test
  void theDescriptionIsWholeAndInStepWithTheRoutes() {
    assertThat(description.findValuesAsText("$ref"))
        .allMatch(reference -> description.at(reference.substring(1)).isObject());
    assertThat(description.findValuesAsText("operationId"))
        .hasSameSizeAs(operations)
        .doesNotHaveDuplicates();

    List<Route> routes = new ArrayList<>(new AlertRoutes().routes());
    Route first = routes.remove(0);
    assertThatThrownBy(() -> new Description().add("alerts", routes))
        .hasMessageContaining("alerts.yaml describes");
    routes.addAll(List.of(first, Route.get("/v1/more", first.handler())));
    assertThatThrownBy(() -> new Description().add("alerts", routes))
        .hasMessageContaining("GET /v1/more");
  }

  @Test
  void pagesNeedNoSessionAndOnlyWebFilesAreServed() {
    HttpResponse<String> page = send(console.request("/alerts/a1"));

    assertThat(page.body()).contains("/assets/app.js");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .startsWith("default-src 'none'");
    assertThat(send(console.request("/assets/vendor/uplot.js")).body())
        .contains("uPlot as default");
    for (String path : List.of("/assets/../openapi/base.yaml", "/assets/none.js", "/v1/none")) {
      assertThat(send(console.request(path)).body()).as(path).contains("NOT_FOUND");
    }
  }

  private void assertRefused(Operation operation, int status, String person, String... headers) {
    String[] line = concrete(operation.name()).split(" ", 2);
    console.now = console.now.plusSeconds(2);
    console.audited.clear();

    HttpResponse<String> reply =
        send(
            console
                .request(line[1])
                .method(line[0], HttpRequest.BodyPublishers.noBody())
                .headers(headers));

    assertThat(reply.statusCode()).as(operation.name()).isEqualTo(status);
    assertThat(json(reply.body()).at("/error/message").asText()).startsWith("Cannot");
    assertThat(console.lastAudited())
        .startsWith(person + " ")
        .endsWith(operation.name() + " REFUSED");
  }

  // Java's client does not let the Host header be set.
  private String underHost(String host, String line) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), console.port())) {
      String request =
          "%s HTTP/1.1\r\nHost: %s\r\nCookie: %s\r\nConnection: close\r\n\r\n"
              .formatted(concrete(line), host, owner);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readNBytes(12), UTF_8);
    }
  }

  private static String concrete(String line) {
    return line.replaceAll("\\{\\w+}", "x");
  }
}
