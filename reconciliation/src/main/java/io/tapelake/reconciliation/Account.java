package io.tapelake.reconciliation;

import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** The running result of one channel on one day. */
final class Account {
  /** Sorts by day, and then by channel. */
  record Key(String channel, LocalDate day) implements Comparable<Key> {
    @Override
    public int compareTo(Key other) {
      return day.equals(other.day) ? channel.compareTo(other.channel) : day.compareTo(other.day);
    }
  }

  final Key key;

  /** The numbers between each receipt's first and last. */
  final Ranges spans = new Ranges();

  final List<Receipt> gaps = new ArrayList<>();
  boolean isMarketData;
  long missing;

  private final List<Difference> differences = new ArrayList<>();
  private final Transaction.Found counted = new Transaction.Found();
  private final Transaction.Found found = new Transaction.Found();
  private long received;
  private long stored;
  private long duplicates;
  private long session;
  private long other;
  private long inKafka;
  private long withdrawn;

  Account(Key key) {
    this.key = key;
  }

  void add(Receipt receipt) {
    received += receipt.messages();
    stored += receipt.stored();
    duplicates += receipt.duplicates();
    session += receipt.session();
    other += receipt.other();
    counted.rows += receipt.events();
    counted.digest += receipt.digest();
    counted.deadLetters += receipt.deadLetters();
    spans.add(receipt.first(), receipt.last());
    if (receipt.isGap()) {
      gaps.add(receipt);
    }
  }

  void addWithdrawn(Receipt receipt) {
    withdrawn += receipt.messages();
  }

  void add(Transaction transaction) {
    found.rows += transaction.rows();
    found.digest += transaction.digest();
    inKafka += transaction.inKafka.rows;
    isMarketData |= transaction.table == EventTable.MARKET_DATA;
  }

  /** Adds a difference, given the words that follow the channel and day. */
  void differ(Difference.Kind kind, String words) {
    differences.add(difference(key, kind, words));
  }

  void differ(Difference difference) {
    differences.add(difference);
  }

  static Difference difference(Key key, Difference.Kind kind, String words) {
    return new Difference(
        kind, key.channel(), key.day(), Words.channel(key.channel(), key.day()) + ": " + words);
  }

  ChannelDay result() {
    return new ChannelDay(
        key.channel(),
        key.day(),
        received,
        stored,
        duplicates,
        counted.deadLetters,
        session,
        other,
        counted.rows,
        found.rows,
        inKafka,
        counted.digest,
        found.digest,
        missing,
        withdrawn,
        differences);
  }
}
