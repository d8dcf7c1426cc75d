package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Instant;
import java.util.List;

/** Thins each table's snapshots. Not built yet. */
public final class Retention implements Duty {
  public Retention(Lake lake, RetentionPolicy policy) {}

  @Override
  public List<Task> due(Instant now) {
    return List.of();
  }
}
