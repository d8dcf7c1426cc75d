package io.tapelake.queries.derived;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import io.tapelake.withdrawal.Withdrawal;
import io.tapelake.withdrawal.Withdrawals;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;

/** Keeps {@code quotes}, {@code bars} and {@code tca} within a target lag of their sources. */
public final class Derived implements Duty {
  /** The name of its task. */
  public static final String TASK = "refresh";

  private final Lake lake;
  private final Duration targetLag;

  public Derived(Lake lake, Duration targetLag) {
    this.lake = lake;
    this.targetLag = targetLag;
  }

  /** Creates the three tables where they are missing. */
  public static void createTables(Lake lake) {
    for (DerivedTable table : DerivedTable.values()) {
      table.create(lake);
    }
  }

  /** Each table's lag. It reads table metadata and the small table of withdrawals. */
  public static List<Lag> lags(Lake lake, Instant now) {
    List<Withdrawal> withdrawals = Withdrawals.read(lake).all();
    Map<EventTable, Table> loaded = new EnumMap<>(EventTable.class);
    List<Lag> lags = new ArrayList<>();
    for (DerivedTable derived : DerivedTable.values()) {
      List<Table> sources =
          derived.sources().stream().map(one -> loaded.computeIfAbsent(one, lake::table)).toList();
      lags.add(Lag.of(derived.tableName(), derived.find(lake), sources, withdrawals, now));
    }

    return lags;
  }

  /** Brings the tables up to date, due or not, and says what was done. */
  public static String refresh(Lake lake) {
    createTables(lake);
    return lags(lake, Instant.now()).stream().anyMatch(Lag::isBehind)
        ? new Refresh(lake).run()
        : "nothing was new";
  }

  /** Half of the target is left for the wait for a run, and for the refresh itself. */
  @Override
  public List<Task> due(Instant now) {
    Instant latest = now.minus(targetLag.dividedBy(2));
    List<Lag> behind = lags(lake, now).stream().filter(Lag::isBehind).toList();
    if (behind.stream().map(Lag::refreshedAt).allMatch(at -> at != null && at.isAfter(latest))) {
      return List.of();
    }

    String names = behind.stream().map(Lag::table).collect(Collectors.joining(", "));
    return List.of(
        new Task(
            TASK, "derived tables", null, "bring " + names + " up to date", () -> refresh(lake)));
  }
}
