package io.tapelake.console;

import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.compaction.Storage;
import io.tapelake.console.api.Call;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Route;
import io.tapelake.console.api.RouteGroup;
import io.tapelake.health.Check;
import io.tapelake.health.Figure;
import io.tapelake.health.Kind;
import io.tapelake.health.Problem;
import io.tapelake.health.Report;
import io.tapelake.health.Row;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The figures of {@code status} and {@code storage}. Requests close together share one reading. */
final class HealthRoutes implements RouteGroup {
  private static final String MASKED = "(masked)";

  private final Latest<Report> health;
  private final Latest<List<Storage.Usage>> storage;

  private record Reading<T>(Instant at, T value) {}

  record Trouble(String check, String subject, String sentence) {}

  record Health(
      Instant checkedAt,
      boolean healthy,
      List<Trouble> problems,
      List<String> notes,
      Map<String, List<Map<String, @Nullable Object>>> figures) {}

  HealthRoutes(Monitor monitor, InstantSource clock) {
    this.health = new Latest<>(monitor::health, Duration.ofSeconds(5), clock);
    // It lists every file of the lake.
    this.storage = new Latest<>(monitor::storage, Duration.ofMinutes(5), clock);
  }

  @Override
  public String name() {
    return "health";
  }

  @Override
  public List<Route> routes() {
    return List.of(
        Route.get("/v1/health", this::health).needs(Permission.HEALTH),
        Route.get("/v1/storage", call -> storage()).needs(Permission.HEALTH));
  }

  private Reply health(Call call) {
    Reading<Report> reading = health.get();
    Report report = reading.value();
    Map<String, List<Map<String, @Nullable Object>>> figures = new LinkedHashMap<>();
    for (Kind kind : Kind.values()) {
      figures.put(
          kind.id(), report.rows(kind).stream().map(row -> figures(row, call.person())).toList());
    }

    List<Trouble> problems =
        report.problems().stream().map(problem -> trouble(problem, call.person())).toList();
    return Reply.json(
        new Health(reading.at(), report.isHealthy(), problems, report.notes(), figures));
  }

  private Reply storage() {
    Reading<List<Storage.Usage>> reading = storage.get();
    List<Map<String, Object>> tables = reading.value().stream().map(HealthRoutes::usage).toList();
    return Reply.json(Map.of("checked_at", reading.at(), "tables", tables));
  }

  private static Map<String, @Nullable Object> figures(Row row, Person person) {
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    figures.put("name", masked(row.name(), person, MASKED));
    for (Figure figure : row.kind().figures()) {
      Object value = row.value(figure);
      // Unmapped names are the accounts and symbols of every desk.
      if (row.kind() == Kind.UNMAPPED && figure == Figure.EXAMPLES && !person.isUnrestricted()) {
        value = null;
      } else if (value instanceof String || value instanceof Integer) {
        value = masked(value.toString(), person, MASKED);
      }

      if (figure != Figure.LOG) {
        figures.put(figure.column(), value);
      }
    }

    return figures;
  }

  private static Trouble trouble(Problem problem, Person person) {
    String check = problem.check().id();
    String bare = "The check '" + check + "' has failed. Its details name clients.";
    boolean isHidden = problem.check() == Check.UNMAPPED && !person.isUnrestricted();
    return new Trouble(
        check,
        masked(problem.subject(), person, MASKED),
        isHidden ? bare : masked(problem.sentence(), person, bare));
  }

  /** These channels are named for their senders, as in CLIENT>BROKER and http/CLIENT. */
  private static String masked(String text, Person person, String otherwise) {
    return person.seesClients() || !(text.contains(">") || text.contains("http/"))
        ? text
        : otherwise;
  }

  private static Map<String, Object> usage(Storage.Usage usage) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("table", usage.table());
    row.put("tier", usage.tier());
    row.put("files", usage.files());
    row.put("bytes", usage.totalBytes());
    usage
        .bytes()
        .forEach((use, bytes) -> row.put(use.name().toLowerCase(Locale.ROOT) + "_bytes", bytes));
    row.put("monthly_usd", usage.monthlyDollars().setScale(6, RoundingMode.HALF_UP));
    return row;
  }

  private static final class Latest<T> {
    private final Supplier<T> source;
    private final Duration fresh;
    private final InstantSource clock;
    private @Nullable Reading<T> reading;

    Latest(Supplier<T> source, Duration fresh, InstantSource clock) {
      this.source = source;
      this.fresh = fresh;
      this.clock = clock;
    }

    synchronized Reading<T> get() {
      if (reading == null || clock.instant().isAfter(reading.at().plus(fresh))) {
        T value = source.get();
        reading = new Reading<>(clock.instant(), value);
      }

      return reading;
    }
  }
}
