package io.tapelake.reconciliation;

import io.tapelake.events.channels.Counts;
import java.nio.file.Path;
import java.util.List;

/**
 * The result of comparing a feed file with the lake.
 *
 * @param counts the file's messages, as a load into an empty lake would count them
 * @param absent how many of their events and dead letters the lake lacks
 * @param differences none means that the file is in the lake
 */
public record FileReport(Path file, Counts counts, long absent, List<Difference> differences) {
  public FileReport {
    differences = List.copyOf(differences);
  }

  /** The events and dead letters that the lake should have. */
  public long expected() {
    return counts.events() + counts.unreadable();
  }
}
