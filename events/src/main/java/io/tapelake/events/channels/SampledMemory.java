package io.tapelake.events.channels;

import io.tapelake.events.v1.ChannelMarks;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;

/**
 * The memory of a feed too large to remember in full. It keeps a hash for each of its first
 * messages, and then for one in 1,024, to tell a copy of the feed from another feed.
 */
abstract class SampledMemory extends Memory {
  private static final int DENSE_SAMPLES = 65_536;
  private static final int SAMPLE_EVERY = 1024;

  private final Long2LongOpenHashMap samples = new Long2LongOpenHashMap();
  private long unconfirmed;

  @Override
  final long unconfirmed() {
    return unconfirmed;
  }

  @Override
  void restore(ChannelMarks marks) {
    super.restore(marks);
    for (int i = 0; i < marks.getSampleNumbersCount(); i++) {
      samples.put(marks.getSampleNumbers(i), marks.getSampleHashes(i));
    }
  }

  /** Judges a message whose place the channel has already filled. */
  final Verdict compare(long number, long hash) {
    lenders.useNumber(number);
    if (!samples.containsKey(number)) {
      unconfirmed++;
      return Verdict.KNOWN;
    }

    if (samples.get(number) != hash) {
      return Verdict.FOREIGN;
    }

    unconfirmed = 0;
    return Verdict.KNOWN;
  }

  /** Returns whether it was due. */
  final boolean sampleIfDue(long number, long hash) {
    boolean due = number % SAMPLE_EVERY == 0 || samples.size() < DENSE_SAMPLES;
    if (due) {
      sample(number, hash);
    }

    return due;
  }

  /** Whether a channel of this many messages has a sample of each. */
  static boolean isDense(long messages) {
    return messages <= DENSE_SAMPLES;
  }

  final void sample(long number, long hash) {
    if (!samples.containsKey(number)) {
      samples.put(number, hash);
      added().addSampleNumbers(number).addSampleHashes(hash);
    }
  }
}
