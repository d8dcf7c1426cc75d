package io.tapelake.queries.named;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.executions.Executions;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.Pins;
import io.tapelake.tables.Lake;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs investigations for each closed day, and again each time that the day is checked anew. */
public final class ScheduledQueries implements Duty {
  public static final String TASK = "query";

  private final Lake lake;
  private final List<ScheduledQuery> queries;
  private final Supplier<Map<LocalDate, Instant>> checkedDays;
  private final BiConsumer<String, Rows> trino;

  /**
   * Connects to nothing.
   *
   * @param checkedDays the closed days, each with a time that moves on when it has had late data
   * @param trino runs a query
   */
  public ScheduledQueries(
      Lake lake,
      List<ScheduledQuery> queries,
      Supplier<Map<LocalDate, Instant>> checkedDays,
      BiConsumer<String, Rows> trino) {
    this.lake = lake;
    this.queries = List.copyOf(queries);
    this.checkedDays = checkedDays;
    this.trino = trino;
  }

  /** Creates {@code query_results} and its view where they are missing. The schema must exist. */
  public static void createTables(Lake lake) {
    StoredResults.create(lake);
  }

  @Override
  public List<Task> due(Instant now) {
    if (queries.isEmpty()) {
      return List.of();
    }

    StoredResults stored = StoredResults.find(lake);
    List<Task> tasks = new ArrayList<>();
    for (Map.Entry<LocalDate, Instant> checked : new TreeMap<>(checkedDays.get()).entrySet()) {
      LocalDate day = checked.getKey();
      Instant at = checked.getValue().truncatedTo(ChronoUnit.MICROS);
      for (ScheduledQuery query : queries) {
        StoredResults.Run last = stored.latest(new StoredResults.Key(query.title(), day));
        if (isDue(last, at)) {
          String plan =
              last == null ? "run it and store its rows" : "run it again, after late data";
          tasks.add(new Task(TASK, query.title(), day, plan, () -> run(query, day, at)));
        }
      }
    }

    return tasks;
  }

  private String run(ScheduledQuery query, LocalDate day, Instant checkedAt) {
    StoredResults stored = StoredResults.open(lake);
    StoredResults.Key key = new StoredResults.Key(query.title(), day);
    if (!isDue(stored.latest(key), checkedAt)) {
      return "already stored";
    }

    // Otherwise the result could lack the very fills or busts that made it due.
    new Executions(lake).catchUp();
    Pins pins = Pins.current(lake);
    Inquiry inquiry = query.on(day);
    String sql = inquiry.sql(pins);
    long rows =
        stored.store(key, checkedAt, pins.toString(), inquiry.sql(), out -> trino.accept(sql, out));
    return rows + (rows == 1 ? " row" : " rows") + " stored";
  }

  private static boolean isDue(StoredResults.@Nullable Run last, Instant checkedAt) {
    return last == null || last.dayCheckedAt().isBefore(checkedAt);
  }
}
