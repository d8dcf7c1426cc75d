package io.tapelake.health;

import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a survey is told of maintenance. The questions are asked side by side, and only read. */
public interface Upkeep {
  /** How long work may be left undone once it is due. */
  Duration grace();

  Work work(Lake lake, Instant now);

  List<Reach> reaches(Lake lake);

  List<Lag> derived(Lake lake, Instant now);

  /**
   * The runs so far, and what they have left.
   *
   * @param state a few words on the latest run
   * @param lastRun when that began
   * @param lastLook when maintenance last got to its end, with or without work to do
   * @param days the closed days that still need a check, oldest first
   * @param tasks the other tasks that have gone wrong
   */
  record Work(
      String state,
      @Nullable Instant lastRun,
      @Nullable Instant lastLook,
      List<Undone> days,
      List<Undone> tasks) {}

  /**
   * Work that is due.
   *
   * @param state a few words, such as {@code reconcile failed}
   * @param cause a sentence; null if it has not been tried
   */
  record Undone(String name, String state, Instant dueSince, @Nullable String cause) {}

  /** The first time that {@code FOR TIMESTAMP AS OF} accepts, which is null without a snapshot. */
  record Reach(String table, @Nullable Instant earliest, int snapshots) {}

  /** How long a table that maintenance fills has lacked something, and how long it should. */
  record Lag(String table, Duration lag, Duration target) {}
}
