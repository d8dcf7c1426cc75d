package io.tapelake.cli;

import io.tapelake.audit.TableStates;
import io.tapelake.tables.Lake;
import java.util.Map;

/** Records the removal of stored records. Make it before anything is removed. */
final class Removals {
  private final Tapelake tapelake;
  private final TableStates states;
  private final Map<String, String> details;

  Removals(Tapelake tapelake, Lake lake, String by, String reason) {
    this.tapelake = tapelake;
    this.states = new TableStates(lake);
    this.details = Map.of("by", by, "reason", reason);
  }

  void record(String table, String what) {
    Recording.change(tapelake, table, states.then(table), states.now(table) + ": " + what, details);
  }
}
