package io.tapelake.maintenance;

import io.tapelake.compaction.Task;
import java.time.LocalDate;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a run is asked for.
 *
 * @param only the names of the tasks to run; none for all
 * @param day the day to whose tasks to keep; null for all tasks
 * @param closed a day to treat as closed, with all before it
 * @param early whether to do the coming hour's work now, and to retry without waiting
 */
public record Request(
    Set<String> only, @Nullable LocalDate day, @Nullable LocalDate closed, boolean early) {
  /** All that is due, and no more. */
  public static final Request USUAL = new Request(Set.of(), null, null, false);

  boolean wants(String task) {
    return only.isEmpty() || only.contains(task);
  }

  boolean wants(Task task) {
    return wants(task.name()) && (day == null || day.equals(task.day()));
  }
}
