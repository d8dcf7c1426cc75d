package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.LongBuffer;
import java.util.Arrays;

/** The rows that a file should have given one channel on one day, less those that were found. */
final class Wanted {
  // A channel up to this size keeps the messages that it shares with a branch, at its own places.
  static final int MAX_SHARING_MESSAGES = 65_536;

  private static final int MAX_PIECES = 100_000;

  /** A row that is not kept by its number, and how many more like it are wanted. */
  private static final class Entry {
    final long sequence;
    final long content;
    final boolean isResent;
    int count;

    Entry(long sequence, long content, boolean isResent) {
      this.sequence = sequence;
      this.content = content;
      this.isResent = isResent;
    }
  }

  /** What is still wanted once the lake has been read. */
  static final class Absent {
    final Ranges messages = new Ranges();
    long rows;
    long unnamed;

    private void add(long sequence, int count) {
      rows += count;
      if (sequence < 0 || messages.pieces() >= MAX_PIECES) {
        unnamed += count;
      } else {
        messages.add(sequence, sequence);
      }
    }
  }

  long rows;
  boolean hasReceipts;
  boolean hasBranches;
  boolean isWithdrawn;

  private final Scratch scratch;
  private final Long2ObjectOpenHashMap<LongBuffer> pages = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectOpenHashMap<Entry> entries = new Long2ObjectOpenHashMap<>();
  private final LongSet shared = new LongOpenHashSet();
  private final LongSet storedContents = new LongOpenHashSet();
  private final LongSet storedResends = new LongOpenHashSet();

  Wanted(Scratch scratch) {
    this.scratch = scratch;
  }

  void add(EventTable table, Fields row) {
    rows++;
    long identity = Identity.of(table, row);
    long sequence = row.valueOr(Column.SEQUENCE, Origin.UNKNOWN);
    if (table == EventTable.MARKET_DATA && sequence >= 0) {
      LongBuffer page = pages.get(sequence / Scratch.PAGE);
      if (page == null) {
        page = scratch.page();
        pages.put(sequence / Scratch.PAGE, page);
      }

      if (page.get(slot(sequence)) == 0) {
        page.put(slot(sequence), identity);
        return;
      }
    }

    Entry entry = entries.get(identity);
    if (entry == null) {
      long content = Identity.content(table, row);
      entry = new Entry(sequence, content, content != 0 && Identity.isResent(row));
      entries.put(identity, entry);
    }

    entry.count++;
  }

  /**
   * Takes a stored row, and returns whether it is one of the file's.
   *
   * @param channelMessages how many messages the row's channel has
   */
  boolean find(EventTable table, Fields row, long channelMessages) {
    long identity = Identity.of(table, row);
    long sequence = row.valueOr(Column.SEQUENCE, Origin.UNKNOWN);
    if (table == EventTable.MARKET_DATA && sequence >= 0) {
      if (hasBranches && channelMessages <= MAX_SHARING_MESSAGES) {
        shared.add(identity);
      }

      LongBuffer page = pages.get(sequence / Scratch.PAGE);
      if (page != null && page.get(slot(sequence)) == identity) {
        page.put(slot(sequence), 0);
        return true;
      }
    }

    Entry entry = entries.get(identity);
    if (entry != null) {
      entry.count--;
      return true;
    }

    // It may stand in for a message of the file: as its original, or as its resend.
    long content = Identity.content(table, row);
    if (content != 0) {
      (Identity.isResent(row) ? storedResends : storedContents).add(content);
    }

    return false;
  }

  Absent absent() {
    Absent absent = new Absent();
    long[] numbers = pages.keySet().toLongArray();
    Arrays.sort(numbers);
    for (long number : numbers) {
      LongBuffer page = pages.get(number);
      for (int slot = 0; slot < Scratch.PAGE; slot++) {
        long identity = page.get(slot);
        if (identity != 0 && !shared.contains(identity)) {
          absent.add(number * Scratch.PAGE + slot, 1);
        }
      }
    }

    for (Entry entry : entries.values()) {
      boolean hasStandIn =
          storedResends.contains(entry.content)
              || (entry.isResent && storedContents.contains(entry.content));
      if (entry.count > 0 && !hasStandIn) {
        absent.add(entry.sequence, entry.count);
      }
    }

    return absent;
  }

  private static int slot(long sequence) {
    return (int) (sequence % Scratch.PAGE);
  }
}
