package io.tapelake.jobs.live;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides up to which event one shard's feeds are taken to be complete: as far as all of them have
 * come, or as far as one had come a bounded wait ago.
 *
 * <p>Waits are measured in publish time, so a backlog is merged just as it would have been live.
 */
final class FeedClock {
  private static final long SILENT_MILLIS = Duration.ofSeconds(10).toMillis();

  // A session may pause for long, and its next order must not be late for that.
  private static final long SILENT_ORDERS_MILLIS = Duration.ofHours(1).toMillis();
  private static final long QUIET_MILLIS = Duration.ofSeconds(30).toMillis();
  // A simulated day that is played quickly passes the real time, but does not stay with it.
  private static final long IN_STEP_MILLIS = Duration.ofSeconds(2).toMillis();
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final long NANOS_PER_MILLI = 1_000_000;

  private record Heard(Point point, long millis) {}

  private final long waitMillis;
  private final Map<String, Heard> feeds = new HashMap<>();
  private final Deque<Heard> waiting = new ArrayDeque<>();
  private Point furthestOrders = Point.START;
  private Heard furthest = new Heard(Point.START, 0);
  private Point complete = Point.START;
  private long firstHeard;
  private long inStepSince;
  private long now;

  FeedClock(Duration maxWait) {
    this.waitMillis = maxWait.toMillis();
  }

  void tick(long millis) {
    this.now = Math.max(now, millis);
  }

  /** Takes a heartbeat that was published at the latest tick. */
  void heard(Point point) {
    if (feeds.isEmpty()) {
      this.firstHeard = now;
    }

    Heard before = feeds.get(point.channel());
    feeds.put(point.channel(), new Heard(before == null ? point : point.max(before.point()), now));
    if (point.orders()) {
      this.furthestOrders = furthestOrders.max(point);
    }

    if (point.compareTo(furthest.point()) > 0) {
      if (!isInStep()) {
        this.inStepSince = now;
      }

      this.furthest = new Heard(point, now);
      waiting.add(furthest);
    }
  }

  /**
   * The latest event time that can be believed. A mistyped year, or local time taken for UTC, would
   * otherwise end every window and make all other feeds late.
   */
  long horizonNs() {
    return (now + (isRealTime() ? 2 * QUIET_MILLIS : DAY_MILLIS)) * NANOS_PER_MILLI;
  }

  /** It never goes back. */
  Point complete() {
    feeds.values().removeIf(this::isSilent);

    // Market data waits even for order feeds that are unknown, and at first all waits for them.
    Point all = now - firstHeard < waitMillis ? Point.START : furthestOrders;
    for (Heard feed : feeds.values()) {
      all = all.min(feed.point());
    }

    this.complete = complete.max(all);
    while (!waiting.isEmpty() && isOverdue(waiting.getFirst())) {
      this.complete = complete.max(waiting.removeFirst().point());
    }

    // Where events carry the real time, windows end by the clock once every feed is quiet.
    if (isRealTime()
        && feeds.values().stream().allMatch(feed -> now - feed.millis() > QUIET_MILLIS)) {
      this.complete = complete.max(new Point((now - QUIET_MILLIS) * NANOS_PER_MILLI, true, ""));
    }

    return complete;
  }

  void write(DataOutput out) throws IOException {
    out.writeLong(now);
    out.writeLong(firstHeard);
    out.writeLong(inStepSince);
    write(out, new Heard(complete, 0));
    write(out, new Heard(furthestOrders, 0));
    write(out, furthest);
    out.writeInt(feeds.size());
    for (Heard feed : feeds.values()) {
      write(out, feed);
    }

    out.writeInt(waiting.size());
    for (Heard heard : waiting) {
      write(out, heard);
    }
  }

  void read(DataInput in) throws IOException {
    this.now = in.readLong();
    this.firstHeard = in.readLong();
    this.inStepSince = in.readLong();
    this.complete = readHeard(in).point();
    this.furthestOrders = readHeard(in).point();
    this.furthest = readHeard(in);
    for (int left = in.readInt(); left > 0; left--) {
      Heard feed = readHeard(in);
      feeds.put(feed.point().channel(), feed);
    }

    for (int left = in.readInt(); left > 0; left--) {
      waiting.add(readHeard(in));
    }
  }

  private boolean isSilent(Heard feed) {
    return now - feed.millis()
        > waitMillis + (feed.point().orders() ? SILENT_ORDERS_MILLIS : SILENT_MILLIS);
  }

  private boolean isRealTime() {
    return isInStep() && now - inStepSince >= IN_STEP_MILLIS;
  }

  private boolean isInStep() {
    return Math.abs(furthest.millis() - furthest.point().tsNs() / NANOS_PER_MILLI) < QUIET_MILLIS;
  }

  private boolean isOverdue(Heard heard) {
    return now - heard.millis() >= waitMillis;
  }

  private static void write(DataOutput out, Heard heard) throws IOException {
    out.writeLong(heard.point().tsNs());
    out.writeBoolean(heard.point().orders());
    out.writeUTF(heard.point().channel());
    out.writeLong(heard.millis());
  }

  private static Heard readHeard(DataInput in) throws IOException {
    return new Heard(new Point(in.readLong(), in.readBoolean(), in.readUTF()), in.readLong());
  }
}
