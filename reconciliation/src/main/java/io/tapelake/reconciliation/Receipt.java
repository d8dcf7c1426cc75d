package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.Origin;
import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code receipts}.
 *
 * @param channelDay null for a channel without days
 * @param day the day under which it is reported
 * @param first {@link Origin#UNKNOWN} if none of its messages has a number
 */
record Receipt(
    String channel,
    long publishNs,
    @Nullable LocalDate channelDay,
    LocalDate day,
    String input,
    long first,
    long last,
    long messages,
    long stored,
    long duplicates,
    long session,
    long other,
    long deadLetters,
    long events,
    long missing,
    long digest) {
  static Receipt of(Chunk row) {
    return of(row.channel(), row.publishNs(), row);
  }

  static Receipt of(String channel, long publishNs, Fields row) {
    LocalDate day = Scope.day(row, publishNs);
    return new Receipt(
        channel,
        publishNs,
        row.has(Column.TRADING_DATE) ? day : null,
        day,
        Objects.requireNonNullElse(row.text(Column.INPUT), ""),
        row.valueOr(Column.FIRST_SEQUENCE, Origin.UNKNOWN),
        row.valueOr(Column.LAST_SEQUENCE, Origin.UNKNOWN),
        row.value(Column.MESSAGES),
        row.value(Column.STORED),
        row.value(Column.DUPLICATES),
        row.value(Column.SESSION_MESSAGES),
        row.value(Column.OTHER_MESSAGES),
        row.value(Column.DEAD_LETTERS),
        row.value(Column.EVENTS),
        row.value(Column.MISSING),
        row.value(Column.DIGEST));
  }

  Transaction.Key key() {
    return new Transaction.Key(channel, publishNs);
  }

  boolean isGap() {
    return missing > 0;
  }

  /** The messages that left no row behind. */
  long rowless() {
    return duplicates + session + other;
  }

  boolean addsUp() {
    return messages == stored + deadLetters + rowless();
  }

  /** Whether it counts every number from its first to its last. */
  boolean isDense() {
    return first >= 0 && messages == last - first + 1;
  }
}
