package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Removes files that nothing names. Not built yet. */
public final class OrphanRemoval implements Duty {
  public OrphanRemoval(Lake lake, Duration age) {}

  @Override
  public List<Task> due(Instant now) {
    return List.of();
  }
}
