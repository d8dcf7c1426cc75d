package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.v1.ChannelMarks;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Notes the other inputs of a channel whose marks make this one skip a message. Withdrawing one of
 * them would take that message from both. A lender is known by its first marks' publish time, so
 * one that was withdrawn and loaded again is a new lender.
 */
final class Lenders {
  private record Span(long first, long last, long lender) {}

  private final Map<String, Long> byInput = new HashMap<>();
  private final Long2LongOpenHashMap byKey = new Long2LongOpenHashMap();
  private final TreeMap<Long, Span> byLastNumber = new TreeMap<>();
  private final LongSet noted = new LongOpenHashSet();
  private final List<Long> used = new ArrayList<>();
  private Span lastUsed = new Span(1, 0, 0);
  private long prefixLength;

  /** Takes all the channel's marks, oldest first. */
  void restore(ChannelMarks marks, String ownInput, Channel.Identity identity) {
    long prefixBefore = prefixLength;
    if (identity == Channel.Identity.PREFIX && marks.getSampleNumbersCount() > 0) {
      this.prefixLength = marks.getSampleNumbers(marks.getSampleNumbersCount() - 1);
    }

    if (marks.getInput().equals(ownInput)) {
      noted.addAll(marks.getReliesOnList());
      return;
    }

    long lender = byInput.computeIfAbsent(marks.getInput(), unused -> marks.getPublishNs());
    for (int i = 0; i < marks.getKeysCount(); i++) {
      byKey.put(marks.getKeys(i), lender);
    }

    for (int i = 0; i < marks.getRangesCount(); i += 2) {
      lend(marks.getRanges(i), marks.getRanges(i + 1), lender);
    }

    if (prefixLength > prefixBefore) {
      lend(prefixBefore + 1, prefixLength, lender);
    }
  }

  void useKey(long key) {
    if (byKey.containsKey(key)) {
      use(byKey.get(key));
    }
  }

  /** Takes a sequence number, or a message's place in a file. */
  void useNumber(long number) {
    if (byLastNumber.isEmpty() || (lastUsed.first() <= number && number <= lastUsed.last())) {
      return;
    }

    Map.Entry<Long, Span> next = byLastNumber.ceilingEntry(number);
    if (next != null && next.getValue().first() <= number) {
      this.lastUsed = next.getValue();
      use(lastUsed.lender());
    }
  }

  /** Those that this input's marks do not name yet. */
  List<Long> takeUsed() {
    List<Long> taken = List.copyOf(used);
    used.clear();
    return taken;
  }

  private void use(long lender) {
    if (noted.add(lender)) {
      used.add(lender);
    }
  }

  // A live feed leaves a range for each of its many transactions.
  private void lend(long first, long last, long lender) {
    Span before = byLastNumber.get(first - 1);
    long start = first;
    if (before != null && before.lender() == lender) {
      byLastNumber.remove(before.last());
      start = before.first();
    }

    byLastNumber.put(last, new Span(start, last, lender));
  }
}
