package io.tapelake.compaction;

import io.tapelake.tables.Lake;
import java.time.Instant;
import java.util.List;

/** Merges small manifests. Not built yet. */
public final class ManifestRewrite implements Duty {
  public ManifestRewrite(Lake lake) {}

  @Override
  public List<Task> due(Instant now) {
    return List.of();
  }
}
