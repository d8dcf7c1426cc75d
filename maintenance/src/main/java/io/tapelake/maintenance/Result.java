package io.tapelake.maintenance;

import io.tapelake.compaction.Task;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * What became of one task.
 *
 * @param detail the plan, what was done, or why not
 */
public record Result(
    String task,
    String subject,
    @Nullable LocalDate day,
    Outcome outcome,
    Instant startedAt,
    Instant endedAt,
    String detail) {
  static Result of(Task task, Outcome outcome, Instant startedAt, Instant endedAt, String detail) {
    return new Result(task.name(), task.subject(), task.day(), outcome, startedAt, endedAt, detail);
  }

  /** Such as {@code settle orders 2026-03-02}. It tells one task from another across runs. */
  static String title(String task, String subject, @Nullable LocalDate day) {
    return task + " " + subject + (day == null ? "" : " " + day);
  }

  static String title(Task task) {
    return title(task.name(), task.subject(), task.day());
  }

  public String title() {
    return title(task, subject, day);
  }

  public boolean isBad() {
    return outcome != Outcome.DONE && outcome != Outcome.DUE;
  }
}
