package io.tapelake.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Gate;
import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.compaction.Storage;
import io.tapelake.console.api.Json;
import io.tapelake.console.api.Services;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.health.Report;
import io.tapelake.health.TestReports;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A console on loopback with no lake and no Trino, whose people, clock and audit a test holds. */
final class TestConsole implements Services, Gate, Monitor, AutoCloseable {
  static final String PASSWORD = "a: pässword";
  static final Person OWNER =
      new Person("owner", true, Set.of(), true, EnumSet.allOf(Permission.class));
  static final Person ANALYST = new Person("analyst", false, Set.of("EQ"), false, Set.of());

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final Map<String, Person> people =
      new ConcurrentHashMap<>(Map.of("owner", OWNER, "analyst", ANALYST));
  final List<AuditEvent> audited = new CopyOnWriteArrayList<>();
  final ConsoleSettings settings;
  volatile Instant now = Instant.parse("2026-03-02T12:00:00Z");
  volatile String passwordStamp = "first";
  volatile boolean canAudit = true;
  volatile KafkaSettings kafka;

  private final Path scratch;
  private final Console console;

  TestConsole(Path scratch) {
    this(scratch, "http://console.test", "the first secret");
  }

  TestConsole(Path scratch, String url, String secret) {
    this.scratch = scratch;
    this.settings = new ConsoleSettings("127.0.0.1", 0, URI.create(url), secret);
    this.console = new Console(settings, this, this, () -> now);
  }

  static String basic(String user, String password) {
    return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
  }

  static JsonNode json(String text) {
    try {
      return Json.parse(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static <T> HttpResponse<T> send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    return HTTP.sendAsync(request.build(), body).join();
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    return send(request, HttpResponse.BodyHandlers.ofString());
  }

  int port() {
    return console.port();
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + path));
  }

  HttpResponse<String> get(String path, String cookie) {
    return send(request(path).header("Cookie", cookie));
  }

  HttpResponse<String> postSession(String body) {
    return send(
        request("/v1/session")
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  HttpResponse<String> tryPassword(String user, String password) {
    return postSession(new String(Json.bytes(Map.of("user", user, "password", password)), UTF_8));
  }

  /** Signs in, and gives the Cookie header. */
  String cookie(String user) {
    HttpResponse<String> reply = tryPassword(user, PASSWORD);
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return reply.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0];
  }

  /** The latest event's person, action, object and outcome. */
  String lastAudited() {
    AuditEvent last = audited.get(audited.size() - 1);
    return String.join(" ", last.person(), last.action(), last.object(), last.outcome().name());
  }

  @Override
  public Optional<Person> signIn(String user, String password) {
    return person(user).filter(person -> password.equals(PASSWORD));
  }

  @Override
  public Optional<Person> person(String name) {
    return Optional.ofNullable(people.get(name));
  }

  @Override
  public Person owner() {
    return OWNER;
  }

  @Override
  public String trinoUrl() {
    throw new TapelakeException("Cannot use Trino in this test.");
  }

  @Override
  public Properties trinoProperties(Person person) {
    return new Properties();
  }

  @Override
  public Gate gate() {
    return this;
  }

  @Override
  public Audit audit() {
    return event -> {
      if (!canAudit) {
        throw new TapelakeException("Cannot write: the disk is full.");
      }

      audited.add(event);
    };
  }

  @Override
  public String passwordStamp(String user) {
    return passwordStamp;
  }

  @Override
  public Lake lake() {
    throw new TapelakeException("Cannot use the lake in this test.");
  }

  @Override
  public KafkaSettings kafka() {
    return kafka;
  }

  @Override
  public Path scratch() {
    return scratch;
  }

  @Override
  public Report health() {
    return TestReports.naming("FUND>BROKER", "ACCOUNT-7");
  }

  @Override
  public List<Storage.Usage> storage() {
    return List.of();
  }

  @Override
  public void close() {
    console.close();
  }
}
