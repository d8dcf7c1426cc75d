package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** What one channel wrote in one Kafka transaction: by its receipts, and as found. */
final class Transaction {
  /** Rows, dead letters and receipts that were published together share this. */
  record Key(String channel, long publishNs) {
    /** Iceberg skips no files by longer lists. */
    static final int MOST_IN_A_FILTER = 200;

    /** Finds the files that may hold any of these. */
    static Expression filter(Collection<Key> keys) {
      if (keys.isEmpty()) {
        return Expressions.alwaysFalse();
      }

      String published = Column.PUBLISH_NS.columnName();
      long[] times = keys.stream().mapToLong(Key::publishNs).sorted().toArray();
      // Loads of one day may be months apart, and what lies between them is not wanted.
      long[] steps = new long[times.length];
      Arrays.setAll(steps, i -> i == 0 ? 0 : times[i] - times[i - 1]);
      Arrays.sort(steps);
      long longestStep = steps[Math.max(0, steps.length - MOST_IN_A_FILTER)];
      Expression filter = Expressions.alwaysFalse();
      int start = 0;
      for (int i = 1; i <= times.length; i++) {
        if (i == times.length || times[i] - times[i - 1] > longestStep) {
          filter =
              Expressions.or(
                  filter,
                  Expressions.and(
                      Expressions.greaterThanOrEqual(published, times[start]),
                      Expressions.lessThanOrEqual(published, times[i - 1])));
          start = i;
        }
      }

      Set<String> channels = keys.stream().map(Key::channel).collect(Collectors.toSet());
      return Expressions.and(filter, Expressions.in(Column.CHANNEL.columnName(), channels));
    }
  }

  /** Rows and dead letters in one place. */
  static final class Found {
    long rows;
    long digest;
    long deadLetters;

    long size() {
      return rows + deadLetters;
    }
  }

  static final Found NOTHING = new Found();

  final Key key;
  final LocalDate day;
  final Found counted = new Found();
  final Found stored = new Found();
  Found inKafka = NOTHING;
  boolean isReceiptInKafka;

  /** Null if there is no receipt. */
  @Nullable String input;

  /** Where its rows were found. */
  @Nullable EventTable table;

  long wrongTimes;
  long first = Long.MAX_VALUE;
  long last = Origin.UNKNOWN;

  Transaction(Key key, LocalDate day) {
    this.key = key;
    this.day = day;
  }

  void add(Receipt receipt) {
    this.input = receipt.input();
    counted.rows += receipt.events();
    counted.digest += receipt.digest();
    counted.deadLetters += receipt.deadLetters();
    if (!receipt.isGap()) {
      cover(receipt.first());
      cover(receipt.last());
    }
  }

  void add(EventTable from, Chunk row) {
    if (input == null) {
      cover(row.valueOr(Column.SEQUENCE, Origin.UNKNOWN));
    }

    if (from == EventTable.DEAD_LETTERS) {
      stored.deadLetters++;
      return;
    }

    this.table = from;
    stored.rows++;
    stored.digest += row.digest();
    // The digest leaves ts out, and yet it is what most queries filter on.
    if (row.has(Column.TS) != row.has(Column.TS_NS)
        || row.value(Column.TS) != Math.floorDiv(row.value(Column.TS_NS), 1000)) {
      wrongTimes++;
    }
  }

  long rows() {
    return stored.rows + inKafka.rows;
  }

  long digest() {
    return stored.digest + inKafka.digest;
  }

  long deadLetters() {
    return stored.deadLetters + inKafka.deadLetters;
  }

  private void cover(long sequence) {
    if (sequence >= 0) {
      this.first = Math.min(first, sequence);
      this.last = Math.max(last, sequence);
    }
  }
}
