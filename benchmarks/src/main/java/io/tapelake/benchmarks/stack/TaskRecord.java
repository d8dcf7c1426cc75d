package io.tapelake.benchmarks.stack;

import io.tapelake.events.TapelakeException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What {@code maintenance_runs} says that the scheduler has done. */
record TaskRecord(List<Task> tasks) {
  /**
   * A row of that table.
   *
   * @param inTime whether it ended while events flowed at the steady rate
   */
  record Task(
      String name, String subject, String outcome, boolean inTime, double seconds, String detail) {
    boolean isDone() {
      return outcome.equals("DONE");
    }
  }

  static TaskRecord read(Stack stack, Instant flowEnd) throws SQLException {
    String sql =
        """
        SELECT coalesce(task, ''), subject, outcome, ended_at < from_iso8601_timestamp('%s'),
          coalesce(date_diff('millisecond', started_at, ended_at), 0), detail
        FROM maintenance_runs WHERE task IS NOT NULL OR outcome <> 'DONE' ORDER BY started_at
        """
            .formatted(flowEnd);
    return new TaskRecord(
        stack.query(sql).stream()
            .map(
                row ->
                    new Task(
                        row.get(0),
                        row.get(1),
                        row.get(2),
                        Boolean.parseBoolean(row.get(3)),
                        Double.parseDouble(row.get(4)) / 1000,
                        row.get(5)))
            .toList());
  }

  String table() {
    StringBuilder table =
        new StringBuilder("| Task | Done while events flowed | Seconds in all | On |\n")
            .append("| --- | ---: | ---: | --- |");
    Map<String, List<Task>> byName =
        doneInTime().stream()
            .collect(Collectors.groupingBy(Task::name, TreeMap::new, Collectors.toList()));
    byName.forEach(
        (name, done) ->
            table.append(
                String.format(
                    Locale.ROOT,
                    "%n| `%s` | %d | %.0f | %s |",
                    name,
                    done.size(),
                    done.stream().mapToDouble(Task::seconds).sum(),
                    String.join(", ", new TreeSet<>(done.stream().map(Task::subject).toList())))));
    return table.toString();
  }

  void requireSuccess() {
    List<String> failures =
        tasks.stream()
            .filter(task -> !task.isDone())
            .map(
                task ->
                    String.join(" ", task.outcome(), task.name(), task.subject(), task.detail()))
            .toList();
    if (!failures.isEmpty()) {
      throw new TapelakeException("Cannot pass, as maintenance went wrong: " + failures);
    }

    if (doneInTime().isEmpty()) {
      throw new TapelakeException("Cannot pass: no maintenance was done while events flowed.");
    }
  }

  private List<Task> doneInTime() {
    return tasks.stream().filter(task -> task.isDone() && task.inTime()).toList();
  }
}
