package io.tapelake.events.channels;

import io.tapelake.events.Origin;
import io.tapelake.events.v1.ChannelMarks;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Remembers the ranges of numbers that a sender has used, and what each one was used for. */
final class NumberedMemory extends Memory {
  private final TreeMap<Long, Long> lastByFirst = new TreeMap<>();

  @Override
  Verdict admit(Origin origin) {
    long sequence = origin.sequence();
    if (sequence == Origin.UNKNOWN) {
      return remember(origin.fingerprint()) ? Verdict.NEW : Verdict.KNOWN;
    }

    long key = Origin.HASH.hashLongLongToLong(sequence, origin.fingerprint());
    Map.Entry<Long, Long> range = lastByFirst.floorEntry(sequence);
    if (range != null && sequence <= range.getValue()) {
      if (!remembers(key)) {
        throw new ReusedNumberException(origin.channel(), sequence);
      }

      return Verdict.KNOWN;
    }

    remember(key);
    merge(sequence, sequence);
    ChannelMarks.Builder marks = added();
    int last = marks.getRangesCount() - 1;
    if (last > 0 && marks.getRanges(last) == sequence - 1) {
      marks.setRanges(last, sequence);
    } else {
      marks.addRanges(sequence).addRanges(sequence);
    }

    return Verdict.NEW;
  }

  @Override
  List<SequenceRange> ranges() {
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

  private void merge(long first, long last) {
    Map.Entry<Long, Long> before = lastByFirst.lowerEntry(first);
    Long afterLast = lastByFirst.remove(last + 1);
    lastByFirst.put(
        before != null && before.getValue() == first - 1 ? before.getKey() : first,
        afterLast == null ? last : afterLast);
  }
}
