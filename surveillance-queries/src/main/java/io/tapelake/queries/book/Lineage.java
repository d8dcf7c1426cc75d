package io.tapelake.queries.book;

import io.tapelake.events.TapelakeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One channel, with what it shares with those it branched from.
 *
 * @param feed as if they were one
 * @param ends for each channel, the first sequence number that is not part of it
 */
record Lineage(Feed feed, Map<String, Long> ends) {
  private static final Pattern BRANCH = Pattern.compile("(.*)#([0-9]{1,6})");

  static Lineage of(String channel, List<Feed> feeds) {
    Map<String, Feed> byName = new TreeMap<>();
    feeds.forEach(feed -> byName.put(feed.key.channel(), feed));
    Feed own = byName.get(channel);
    if (own == null) {
      throw new TapelakeException(
          "Cannot read channel %s: the venue's channels of that day are %s."
              .formatted(channel, byName.isEmpty() ? "none" : String.join(", ", byName.keySet())));
    }

    Feed whole = new Feed(own.key);
    whole.add(own);
    whole.firstGap = own.firstGap;
    Map<String, Long> ends = new HashMap<>(Map.of(channel, Long.MAX_VALUE));
    Matcher branch = BRANCH.matcher(channel);
    for (int i = branch.matches() ? Integer.parseInt(branch.group(2)) - 1 : 0; i > 0; i--) {
      Feed earlier = byName.get(i == 1 ? branch.group(1) : branch.group(1) + '#' + i);
      long end = whole.firstSequence;
      if (earlier != null && earlier.firstSequence < end && earlier.lastSequence >= end - 1) {
        ends.put(earlier.key.channel(), end);
        whole.addNumbers(end - earlier.firstSequence, earlier.firstSequence, end - 1);
        whole.addTimes(earlier.firstNs, earlier.firstNs);
        whole.hasStart |= earlier.hasStart;
        if (earlier.unplaced.firstNs <= own.firstNs) {
          whole.unplaced.add(earlier.unplaced.count, earlier.unplaced.firstNs);
        }

        if (earlier.firstGap != null && earlier.firstGap.first() < end) {
          whole.firstGap = earlier.firstGap;
        }
      }
    }

    return new Lineage(whole, ends);
  }
}
