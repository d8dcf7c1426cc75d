package io.tapelake.queries.book;

/**
 * A place in a symbol's events: after all that are earlier than an instant, and the first so many
 * of that instant's. A sequence number cannot serve, since merged channels number differently and
 * some feeds not at all.
 */
public record Position(long tsNs, int step) implements Comparable<Position> {
  public static final int ALL = Integer.MAX_VALUE;

  /** The position just after the next event, which has this time. */
  Position next(long eventNs) {
    return new Position(eventNs, eventNs == tsNs ? step + 1 : 1);
  }

  @Override
  public int compareTo(Position other) {
    return tsNs == other.tsNs ? Integer.compare(step, other.step) : Long.compare(tsNs, other.tsNs);
  }
}
