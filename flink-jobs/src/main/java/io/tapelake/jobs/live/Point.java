package io.tapelake.jobs.live;

import java.util.Comparator;

/** How far a feed has come, in the order in which the detectors take events. */
record Point(long tsNs, boolean orders, String channel) implements Comparable<Point> {
  static final Point START = new Point(Long.MIN_VALUE, true, "");

  private static final Comparator<Point> ORDER =
      Comparator.comparingLong(Point::tsNs)
          .thenComparing(point -> !point.orders())
          .thenComparing(Point::channel);

  @Override
  public int compareTo(Point other) {
    return ORDER.compare(this, other);
  }

  Point min(Point other) {
    return compareTo(other) <= 0 ? this : other;
  }

  Point max(Point other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
