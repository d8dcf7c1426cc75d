package io.tapelake.health;

import java.util.List;
import java.util.Locale;

/** What a row of a report is about. */
@SuppressWarnings("ImmutableEnumChecker") // The lists never change.
public enum Kind {
  SERVICE(Figure.HEALTHY, Figure.STATE, Figure.ADDRESS, Figure.LOG),
  TABLE(
      Figure.HEALTHY,
      Figure.COMPLETE_THROUGH,
      Figure.LAG_RECORDS,
      Figure.LAG_SECONDS,
      Figure.LAST_COMMIT,
      Figure.COMMIT_LATENCY_SECONDS,
      Figure.RETENTION_LEFT_SECONDS),
  FEED(
      Figure.HEALTHY,
      Figure.STATE,
      Figure.LAST_MESSAGE,
      Figure.SILENT_SECONDS,
      Figure.MESSAGES,
      Figure.DEAD_LETTERS,
      Figure.ERROR_RATE),
  CHANNEL(
      Figure.TRADING_DATE,
      Figure.POSITION,
      Figure.LAG_RECORDS,
      Figure.LAG_SECONDS,
      Figure.LAST_EVENT,
      Figure.MESSAGES,
      Figure.DEAD_LETTERS,
      Figure.ERROR_RATE),
  GAP(Figure.HEALTHY, Figure.MISSING, Figure.EXAMPLES),
  UNMAPPED(Figure.HEALTHY, Figure.STATE, Figure.NAMES, Figure.EXAMPLES),
  MAINTENANCE(Figure.STATE, Figure.LAST_RUN, Figure.LAST_LOOK, Figure.UNCHECKED_DAYS),
  DAY(Figure.HEALTHY, Figure.STATE, Figure.DUE_SECONDS),
  TASK(Figure.HEALTHY, Figure.STATE, Figure.DUE_SECONDS),
  HISTORY(Figure.TIME_TRAVEL_FROM, Figure.SNAPSHOTS),
  DERIVED(Figure.HEALTHY, Figure.LAG_SECONDS, Figure.TARGET_LAG_SECONDS);

  private final List<Figure> figures;

  Kind(Figure... figures) {
    this.figures = List.of(figures);
  }

  public List<Figure> figures() {
    return figures;
  }

  /** The name in output. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
