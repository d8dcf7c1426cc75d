package io.tapelake.maintenance;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that have gone wrong and are still to do, by title. They wait longer each time, so that
 * one which takes its process down cannot starve those after it. It is stored as JSON, so the
 * components keep their names.
 */
record Setbacks(Map<String, Setback> tasks) {
  static final String KEY = "tapelake.setbacks";

  private static final Duration FIRST_WAIT = Duration.ofMinutes(5);
  private static final Duration LONGEST_WAIT = Duration.ofHours(6);
  private static final int MOST_CHARACTERS = 400;

  /**
   * @param tries how many in a row have gone wrong
   * @param triedMillis when the last of them began
   */
  record Setback(
      String task, int tries, long firstMillis, long triedMillis, long retryMillis, String cause) {
    Instant retryAt() {
      return Instant.ofEpochMilli(retryMillis);
    }
  }

  Setbacks {
    tasks = Collections.unmodifiableMap(new TreeMap<>(tasks));
  }

  static Setbacks of(RunsTable table) {
    return Objects.requireNonNullElse(table.get(KEY, Setbacks.class), new Setbacks(Map.of()));
  }

  @Nullable Setback find(String title) {
    return tasks.get(title);
  }

  Setbacks after(Result result) {
    Map<String, Setback> next = new TreeMap<>(tasks);
    Setback before = next.remove(result.title());
    if (result.isBad()) {
      int tries = before == null ? 1 : before.tries() + 1;
      // A first kill is most likely a restart, and no fault of the task's.
      int doublings = tries - (result.outcome() == Outcome.KILLED ? 2 : 1);
      long wait = doublings < 0 ? 0 : FIRST_WAIT.toMillis() << Math.min(doublings, 20);
      long ended = result.endedAt().toEpochMilli();
      String cause = result.detail();
      next.put(
          result.title(),
          new Setback(
              result.task(),
              tries,
              before == null ? ended : before.firstMillis(),
              result.startedAt().toEpochMilli(),
              wait == 0 ? 0 : ended + Math.min(wait, LONGEST_WAIT.toMillis()),
              cause.length() > MOST_CHARACTERS
                  ? cause.substring(0, MOST_CHARACTERS) + "..."
                  : cause));
    }

    return new Setbacks(next);
  }

  Setbacks without(BiPredicate<String, Setback> isOver) {
    Map<String, Setback> next = new TreeMap<>(tasks);
    next.entrySet().removeIf(entry -> isOver.test(entry.getKey(), entry.getValue()));
    return new Setbacks(next);
  }
}
