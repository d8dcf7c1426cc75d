package io.tapelake.events.channels;

import io.tapelake.events.Origin;
import io.tapelake.events.v1.ChannelMarks;

/** Remembers how many messages a file had, and running hashes that each vouch for all before. */
final class PrefixMemory extends SampledMemory {
  // A channel that branched off another starts where the two first differ.
  private long first = Long.MAX_VALUE;
  private long delivered;

  private long count;
  private long runningHash;

  @Override
  Verdict admit(Origin origin) {
    long number = count + 1;
    long hash = Origin.HASH.hashLongLongToLong(runningHash, origin.fingerprint());
    Verdict verdict;
    if (number > delivered) {
      first = Math.min(first, number);
      delivered = number;
      if (sampleIfDue(number, hash)) {
        remember(origin.fingerprint());
      }

      verdict = Verdict.NEW;
    } else {
      verdict = compare(number, hash);
    }

    if (verdict != Verdict.FOREIGN) {
      count = number;
      runningHash = hash;
    }

    return verdict;
  }

  @Override
  boolean holdsAnywhere(Origin origin) {
    return remembers(origin.fingerprint());
  }

  @Override
  boolean knowsEachMessage() {
    return isDense(delivered - first + 1);
  }

  @Override
  boolean takeOver(Memory previous) {
    PrefixMemory trunk = (PrefixMemory) previous;
    if (delivered > 0 && first != trunk.count + 1) {
      return false;
    }

    this.count = trunk.count;
    this.runningHash = trunk.runningHash;
    return true;
  }

  @Override
  void restore(ChannelMarks marks) {
    super.restore(marks);
    for (int i = 0; i < marks.getSampleNumbersCount(); i++) {
      first = Math.min(first, marks.getSampleNumbers(i));
      delivered = Math.max(delivered, marks.getSampleNumbers(i));
    }
  }

  @Override
  ChannelMarks takeMarks() {
    // The last sample says how far the channel has come.
    if (count == delivered && count > 0) {
      sample(count, runningHash);
    }

    return super.takeMarks();
  }
}
