package io.tapelake.console;

import io.tapelake.access.Permission;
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
    boolean seesAccounts = call.person().isUnrestricted();
    Map<String, List<Map<String, @Nullable Object>>> figures = new LinkedHashMap<>();
    for (Kind kind : Kind.values()) {
      figures.put(
          kind.id(), report.rows(kind).stream().map(row -> figures(row, seesAccounts)).toList());
    }

    List<Trouble> problems =
        report.problems().stream().map(problem -> trouble(problem, seesAccounts)).toList();
    return Reply.json(
        new Health(reading.at(), report.isHealthy(), problems, report.notes(), figures));
  }

  private Reply storage() {
    Reading<List<Storage.Usage>> reading = storage.get();
    List<Map<String, Object>> tables = reading.value().stream().map(HealthRoutes::usage).toList();
    return Reply.json(Map.of("checked_at", reading.at(), "tables", tables));
  }

  // Unmapped names are the accounts and symbols of every desk.
  private static Map<String, @Nullable Object> figures(Row row, boolean seesAccounts) {
    Map<String, @Nullable Object> figures = new LinkedHashMap<>();
    figures.put("name", row.name());
    for (Figure figure : row.kind().figures()) {
      boolean isHidden = row.kind() == Kind.UNMAPPED && figure == Figure.EXAMPLES && !seesAccounts;
      if (figure != Figure.LOG) {
        Object value = isHidden ? null : row.value(figure);
        figures.put(figure.column(), value instanceof Integer ? value.toString() : value);
      }
    }

    return figures;
  }

  private static Trouble trouble(Problem problem, boolean seesAccounts) {
    String sentence =
        problem.check() == Check.UNMAPPED && !seesAccounts
            ? "The reference data lacks too many " + problem.subject() + "."
            : problem.sentence();
    return new Trouble(problem.check().id(), problem.subject(), sentence);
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
