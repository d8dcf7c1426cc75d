package io.tapelake.queries.book;

import io.tapelake.events.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a day's checkpoints were made from. Each run of the duty stores one, and the last counts.
 *
 * @param snapshotId of {@code market_data}
 * @param sequenceNumber of that snapshot
 * @param digest of the day's files in it
 * @param rows how many the day then had in the checkpoint table, stamps included
 * @param marks by venue, in order of time
 */
record Stamp(
    long snapshotId,
    long sequenceNumber,
    long digest,
    long rows,
    boolean isSettled,
    List<Feed> feeds,
    Map<String, List<Mark>> marks) {

  /**
   * An instant at which each symbol's last checkpoint is its book. Since the mark before, only the
   * checkpoints of this run count.
   */
  record Mark(long run, long throughNs) {}

  static long digest(Stream<String> fileIdentities) {
    return fileIdentities.mapToLong(file -> Origin.HASH.hashBytesToLong(Texts.utf8(file))).sum();
  }

  static Stamp parse(byte[] bytes) {
    return Packed.read(bytes, Stamp::read);
  }

  byte[] toBytes() {
    return Packed.write(this::write);
  }

  private void write(Packed.Out out) throws IOException {
    out.number(feeds.size());
    for (Feed feed : feeds) {
      write(feed, out);
    }

    out.number(marks.size());
    for (Map.Entry<String, List<Mark>> venue : marks.entrySet()) {
      out.text(venue.getKey());
      out.number(venue.getValue().size());
      for (Mark mark : venue.getValue()) {
        out.number(mark.run());
        out.number(mark.throughNs());
      }
    }

    out.number(snapshotId);
    out.number(sequenceNumber);
    out.number(digest);
    out.number(rows);
    out.flag(isSettled);
  }

  private static void write(Feed feed, Packed.Out out) throws IOException {
    out.number(feed.key.epochDay());
    out.text(feed.key.venue());
    out.text(feed.key.channel());
    out.number(feed.numbered);
    out.number(feed.firstSequence);
    out.number(feed.lastSequence);
    out.number(feed.firstNs);
    out.number(feed.lastNs);
    out.number(feed.unnumbered);
    out.tally(feed.unplaced);
    out.flag(feed.hasStart);
    out.flag(feed.hasEnd);
    Feed.Gap gap = feed.firstGap;
    out.flag(gap != null);
    if (gap != null) {
      out.number(gap.first());
      out.number(gap.last());
      out.number(gap.afterNs());
      out.number(gap.beforeNs());
    }
  }

  private static Stamp read(Packed.In in) throws IOException {
    List<Feed> feeds = new ArrayList<>();
    for (long left = in.number(); left > 0; left--) {
      feeds.add(readFeed(in));
    }

    Map<String, List<Mark>> marks = new TreeMap<>();
    for (long venues = in.number(); venues > 0; venues--) {
      List<Mark> own = new ArrayList<>();
      marks.put(in.text(), own);
      for (long left = in.number(); left > 0; left--) {
        own.add(new Mark(in.number(), in.number()));
      }
    }

    return new Stamp(in.number(), in.number(), in.number(), in.number(), in.flag(), feeds, marks);
  }

  private static Feed readFeed(Packed.In in) throws IOException {
    Feed feed = new Feed(new Feed.Key(in.number(), in.text(), in.text()));
    feed.addNumbers(in.number(), in.number(), in.number());
    feed.addTimes(in.number(), in.number());
    feed.unnumbered = in.number();
    in.tally(feed.unplaced);
    feed.hasStart = in.flag();
    feed.hasEnd = in.flag();
    if (in.flag()) {
      feed.firstGap = new Feed.Gap(in.number(), in.number(), in.number(), in.number());
    }

    return feed;
  }
}
