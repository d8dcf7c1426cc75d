package io.tapelake.maintenance;

import io.tapelake.compaction.Task;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run's last sign of life. Each run has a property of its own, so that a late write cannot pass
 * for its successor's. It is stored as JSON, so its components keep their names.
 *
 * @param task null between tasks
 */
record Heartbeat(long atMillis, @Nullable Running task) {
  static final String KEY_PREFIX = "tapelake.heartbeat.";

  record Running(String name, String subject, @Nullable String day, long startedMillis) {
    static Running of(Task task, Instant now) {
      return new Running(
          task.name(), task.subject(), Objects.toString(task.day(), null), now.toEpochMilli());
    }

    Result ended(Outcome outcome, Instant at, String detail) {
      return new Result(
          name, subject, date(), outcome, Instant.ofEpochMilli(startedMillis), at, detail);
    }

    String title() {
      return Result.title(name, subject, date());
    }

    private @Nullable LocalDate date() {
      return day == null ? null : LocalDate.parse(day);
    }
  }

  static String key(long run) {
    return KEY_PREFIX + run;
  }

  Instant at() {
    return Instant.ofEpochMilli(atMillis);
  }
}
