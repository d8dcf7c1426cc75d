package io.tapelake.health;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A count of Kafka records that wait for a table, and the time of the oldest. */
final class Waiting {
  long records;
  @Nullable Instant oldest;

  void add(long more, @Nullable Instant published) {
    records += more;
    if (published != null && (oldest == null || published.isBefore(oldest))) {
      this.oldest = published;
    }
  }

  Duration age(Instant now) {
    return oldest == null || oldest.isAfter(now) ? Duration.ZERO : Duration.between(oldest, now);
  }
}
