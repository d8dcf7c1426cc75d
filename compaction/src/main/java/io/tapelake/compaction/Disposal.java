package io.tapelake.compaction;

import java.time.LocalDate;
import java.util.List;

/**
 * What a disposal removes.
 *
 * @param firstKeptDay records of earlier days go
 * @param holds those that made it stop short of the day that was asked for
 */
public record Disposal(LocalDate firstKeptDay, List<Hold> holds, List<Part> parts) {

  /**
   * What goes from one table.
   *
   * @param snapshots how many go because they have such rows
   * @param tags those that go with them, besides the hourly and daily ones
   * @param stillIn the tags and snapshots that stay although they have such rows
   */
  public record Part(
      String table, long rows, int snapshots, List<String> tags, List<String> stillIn) {}

  public boolean isEmpty() {
    return parts.stream().allMatch(part -> part.rows() == 0 && part.snapshots() == 0);
  }
}
