package io.tapelake.health;

import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sum of the receipts of a channel or a feed, which may be added in any order. */
final class Traffic {
  long messages;
  long deadLetters;
  Instant lastMessage = Instant.MIN;
  @Nullable Instant lastEvent;

  /** That of the receipt last published. */
  @Nullable LocalDate day;

  private final Map<Optional<LocalDate>, Long> positions = new HashMap<>();

  void add(Receipt receipt, boolean isCounted) {
    if (isCounted) {
      messages += receipt.messages();
      deadLetters += receipt.deadLetters();
    }

    Instant published = receipt.published();
    if (published.isAfter(lastMessage)
        || (published.equals(lastMessage) && isLater(receipt.day()))) {
      this.lastMessage = published;
      this.day = receipt.day();
    }
    if (receipt.events() > 0 && (lastEvent == null || published.isAfter(lastEvent))) {
      this.lastEvent = published;
    }
    if (receipt.last() >= 0) {
      positions.merge(Optional.ofNullable(receipt.day()), receipt.last(), Math::max);
    }
  }

  @Nullable Long position() {
    return positions.get(Optional.ofNullable(day));
  }

  private boolean isLater(@Nullable LocalDate other) {
    return other != null && (day == null || other.isAfter(day));
  }
}
