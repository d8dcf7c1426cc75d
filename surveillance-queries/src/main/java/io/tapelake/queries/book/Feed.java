package io.tapelake.queries.book;

import org.jspecify.annotations.Nullable;

/** What is stored of one channel's day at one venue, or of a part of it. */
final class Feed {
  /** Names a feed. */
  record Key(long epochDay, String venue, String channel) {}

  /**
   * A run of missing numbers, with the times of the messages on either side.
   *
   * @param afterNs the start of the day if that message has no time
   */
  record Gap(long first, long last, long afterNs, long beforeNs) {}

  final Key key;
  final Tally unplaced = new Tally();
  long numbered;
  long unnumbered;
  long firstSequence = Long.MAX_VALUE;
  long lastSequence = Long.MIN_VALUE;
  long firstNs = Long.MAX_VALUE;
  long lastNs = Long.MIN_VALUE;
  boolean hasStart;
  boolean hasEnd;
  @Nullable Gap firstGap;

  Feed(Key key) {
    this.key = key;
  }

  /** How many numbers between the first and the last have no row. */
  long missing() {
    return numbered == 0 ? 0 : Math.max(0, lastSequence - firstSequence + 1 - numbered);
  }

  void addNumbers(long count, long first, long last) {
    numbered += count;
    this.firstSequence = Math.min(firstSequence, first);
    this.lastSequence = Math.max(lastSequence, last);
  }

  void addTimes(long first, long last) {
    this.firstNs = Math.min(firstNs, first);
    this.lastNs = Math.max(lastNs, last);
  }

  void add(Feed part) {
    addNumbers(part.numbered, part.firstSequence, part.lastSequence);
    addTimes(part.firstNs, part.lastNs);
    unplaced.add(part.unplaced.count, part.unplaced.firstNs);
    unnumbered += part.unnumbered;
    hasStart |= part.hasStart;
    hasEnd |= part.hasEnd;
  }
}
