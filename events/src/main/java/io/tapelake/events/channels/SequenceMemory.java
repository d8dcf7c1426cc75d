package io.tapelake.events.channels;

import io.tapelake.events.Origin;
import io.tapelake.events.v1.ChannelMarks;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Remembers the ranges of sequence numbers that a feed has delivered. */
final class SequenceMemory extends SampledMemory {
  private final TreeMap<Long, Long> lastByFirst = new TreeMap<>();

  // The range being extended is kept out of the map until a message arrives out of turn.
  private long openFirst;
  private long openNext;
  private long openLimit;

  @Override
  Verdict admit(Origin origin) {
    long sequence = origin.sequence();
    if (sequence == Origin.UNKNOWN) {
      return remember(origin.fingerprint()) ? Verdict.NEW : Verdict.KNOWN;
    }

    if (sequence != openNext || sequence >= openLimit) {
      if (isDelivered(sequence)) {
        return compare(sequence, origin.fingerprint());
      }

      closeRange();
      Long nextFirst = lastByFirst.higherKey(sequence);
      this.openFirst = sequence;
      this.openLimit = nextFirst == null ? Long.MAX_VALUE : nextFirst;
      sample(sequence, origin.fingerprint());
    }

    this.openNext = sequence + 1;
    sampleIfDue(sequence, origin.fingerprint());
    return Verdict.NEW;
  }

  @Override
  List<SequenceRange> ranges() {
    closeRange();
    return lastByFirst.entrySet().stream()
        .map(range -> new SequenceRange(range.getKey(), range.getValue()))
        .toList();
  }

  @Override
  void restore(ChannelMarks marks) {
    super.restore(marks);
    for (int i = 0; i < marks.getRangesCount(); i += 2) {
      merge(marks.getRanges(i), marks.getRanges(i + 1));
    }
  }

  @Override
  ChannelMarks takeMarks() {
    closeRange();
    return super.takeMarks();
  }

  private boolean isDelivered(long sequence) {
    if (sequence >= openFirst && sequence < openNext) {
      return true;
    }

    Map.Entry<Long, Long> range = lastByFirst.floorEntry(sequence);
    return range != null && sequence <= range.getValue();
  }

  private void closeRange() {
    if (openFirst != openNext) {
      merge(openFirst, openNext - 1);
      added().addRanges(openFirst).addRanges(openNext - 1);
      this.openFirst = openNext;
    }
  }

  private void merge(long first, long last) {
    Map.Entry<Long, Long> before = lastByFirst.lowerEntry(first);
    Long afterLast = lastByFirst.remove(last + 1);
    lastByFirst.put(
        before != null && before.getValue() == first - 1 ? before.getKey() : first,
        afterLast == null ? last : afterLast);
  }
}
