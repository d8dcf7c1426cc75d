package io.tapelake.maintenance;

import io.tapelake.compaction.Duty;
import java.util.List;
import java.util.function.Supplier;

/**
 * A duty's place in a run.
 *
 * @param tasks the names that its tasks can have
 * @param duty may fail, as for a bad setting, which holds up no other stage
 * @param mayRunAhead whether it may be told a time that has not come. Never so for a duty that
 *     removes things by their age
 * @param takesTurns whether a long run also fits it in between the tasks of earlier stages
 */
public record Stage(
    List<String> tasks, Supplier<Duty> duty, boolean mayRunAhead, boolean takesTurns) {
  public Stage(List<String> tasks, Supplier<Duty> duty, boolean mayRunAhead) {
    this(tasks, duty, mayRunAhead, false);
  }

  public Stage takingTurns() {
    return new Stage(tasks, duty, mayRunAhead, true);
  }
}
