package io.tapelake.jobs;

import java.time.Duration;

/**
 * How long a chore rests. A catalog without ETags sends every snapshot of every table at each look,
 * so looks that keep being dear are made rarer, until they take a twentieth of the time.
 */
final class Pace {
  private static final int REST_FACTOR = 20;
  private static final long LONGEST_NANOS = Duration.ofSeconds(5).toNanos();

  private final long shortestNanos;
  private long idleNanos;

  Pace(Duration shortest) {
    this.shortestNanos = shortest.toNanos();
    this.idleNanos = shortestNanos;
  }

  Duration after(Chore.Outcome outcome, Duration took) {
    return switch (outcome) {
      case MORE_TO_DO -> Duration.ZERO;
      case WORKED -> Duration.ofNanos(shortestNanos);
      case IDLE -> {
        // It grows by a tenth at most, so that a busy moment does not delay the next commit.
        long longest = Math.min(LONGEST_NANOS, idleNanos + idleNanos / 10);
        this.idleNanos = Math.max(shortestNanos, Math.min(longest, REST_FACTOR * took.toNanos()));
        yield Duration.ofNanos(idleNanos);
      }
    };
  }
}
