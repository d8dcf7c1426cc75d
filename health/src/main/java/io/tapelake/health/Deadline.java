package io.tapelake.health;

import java.time.Duration;

/** A moment by the steady clock. */
record Deadline(long nanos) {
  static Deadline in(Duration duration) {
    return new Deadline(System.nanoTime() + duration.toNanos());
  }

  long nanosLeft() {
    return nanos - System.nanoTime();
  }

  boolean hasPassed() {
    return nanosLeft() <= 0;
  }
}
