package io.tapelake.faults.truth;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How often each task had each outcome, by the table {@code maintenance_runs}. */
public final class TaskCounts {
  private final Map<List<String>, Long> counts = new HashMap<>();
  private final List<String> failures = new ArrayList<>();

  TaskCounts() {}

  public long of(String task, String outcome) {
    return counts.getOrDefault(List.of(task, outcome), 0L);
  }

  /** Each failed task, with its cause. */
  public List<String> failures() {
    return List.copyOf(failures);
  }

  void read(Function<String, @Nullable Object> row) {
    if (row.apply("task") instanceof String task
        && row.apply("outcome") instanceof String outcome) {
      counts.merge(List.of(task, outcome), 1L, Long::sum);
      if (outcome.equals("FAILED")) {
        failures.add(task + " " + row.apply("subject") + ": " + row.apply("detail"));
      }
    }
  }
}
