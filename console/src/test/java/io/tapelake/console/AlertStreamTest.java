package io.tapelake.console;

import static io.tapelake.console.TestConsole.send;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.access.Person;
import io.tapelake.alerting.AlertLog;
import io.tapelake.console.api.EventStreams;
import io.tapelake.detection.Alert;
import io.tapelake.detection.Rule;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Topics;
import io.tapelake.testing.TestBroker;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AlertStreamTest {
  private static final long START_NS = 1_772_461_800_000_000_001L;

  private static TestBroker broker;
  private static KafkaSettings kafka;
  private static AlertLog log;

  private TestConsole console;

  @BeforeAll
  static void startKafka(@TempDir Path folder) throws Exception {
    broker = new TestBroker(folder);
    kafka = new KafkaSettings(Map.of("bootstrap.servers", broker.address()), "stream", 1);
    Topics.create(kafka, Duration.ofHours(1));
    log = new AlertLog(kafka, "test");
  }

  @AfterAll
  static void stopKafka() {
    log.close();
    broker.close();
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    console = new TestConsole(folder);
    console.kafka = kafka;
  }

  @AfterEach
  void stop() {
    console.close();
  }

  @Test
  void anAnalystGetsOnlyTheirDeskAndNoClientAsThePolicyStands() {
    Iterator<String> analyst = open(console.cookie("analyst"));
    Iterator<String> owner = open(console.cookie("owner"));

    log.publish(List.of(alert("fx1", "FX"), alert("none", null), alert("eq1", "EQ")));

    assertThat(next(analyst))
        .contains("\"eq1\"", "\"start_ns\":\"" + START_NS + "\"")
        .doesNotContain("CLIENT");
    assertThat(next(owner)).contains("\"fx1\"", "\"owner\":\"CLIENT-1\"");
    assertThat(next(owner)).contains("\"none\"");

    console.people.put("analyst", new Person("analyst", false, Set.of("FX"), true, Set.of()));
    log.publish(List.of(alert("eq2", "EQ"), alert("fx2", "FX")));
    assertThat(next(analyst)).contains("\"fx2\"", "CLIENT-1");

    console.people.remove("analyst");
    log.publish(List.of(alert("fx3", "FX")));
    assertThat(next(analyst)).startsWith("event: signed-out");
    assertThat(next(analyst)).isEmpty();
    assertThat(console.audited)
        .filteredOn(event -> event.person().equals("analyst") && event.action().equals("READ"))
        .extracting(event -> event.details().getOrDefault("alert_ids", "opened"))
        .containsExactly("opened", "eq1", "fx2");
  }

  @Test
  void anAlertThatCannotBeAuditedIsNotSent() {
    Iterator<String> owner = open(console.cookie("owner"));

    console.canAudit = false;
    log.publish(List.of(alert("unaudited", "EQ")));

    assertThat(next(owner)).isEmpty();
  }

  @Test
  void streamsAreLimitedAndEndWithTheirSession() {
    String cookie = console.cookie("analyst");
    Iterator<String> stream = open(cookie);
    for (int i = 1; i < EventStreams.MAX_EACH; i++) {
      open(cookie);
    }

    assertThat(console.get(AlertStream.PATH, cookie).statusCode()).isEqualTo(429);

    send(console.request("/v1/session").header("Cookie", cookie).DELETE());
    assertThat(next(stream)).startsWith("event: signed-out");
    assertThat(next(stream)).isEmpty();
    open(console.cookie("analyst"));
  }

  private Iterator<String> open(String cookie) {
    Iterator<String> lines =
        send(
                console.request(AlertStream.PATH).header("Cookie", cookie),
                HttpResponse.BodyHandlers.ofLines())
            .body()
            .iterator();
    assertThat(next(lines)).startsWith("event: ready");
    return lines;
  }

  /** The next event's two lines, or nothing at the end of the stream. */
  private static String next(Iterator<String> lines) {
    while (lines.hasNext()) {
      String line = lines.next();
      if (line.startsWith("event:")) {
        return line + " " + lines.next();
      }
    }

    return "";
  }

  private static Alert alert(String id, String desk) {
    return new Alert(
        id,
        1,
        Alert.Status.OPEN,
        Alert.Source.LIVE,
        Rule.SPOOFING,
        1,
        "CLIENT-1",
        List.of("CLIENT-2"),
        desk,
        "ACME",
        LocalDate.of(2026, 3, 2),
        START_NS,
        START_NS,
        START_NS,
        80,
        1,
        "CLIENT-1 placed orders.",
        List.of(),
        new TreeMap<>(),
        new TreeMap<>(Map.of("account", "CLIENT-3")),
        List.of(new Alert.EventRef(START_NS, "CLIENT>US", 1, "CLIENT-4", "NEW")),
        0);
  }
}
