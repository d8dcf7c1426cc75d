package io.tapelake.queries.book;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out a day's feeds, from what its checkpoints recorded where that still holds. */
final class Feeds {
  private static final Comparator<Feed.Key> ORDER =
      Comparator.comparing(Feed.Key::venue).thenComparing(Feed.Key::channel);

  private Feeds() {}

  static List<Feed> count(StoredDay day, List<Feed> recorded, Trust trust) {
    Map<Feed.Key, Feed.Gap> gaps = new HashMap<>();
    for (Feed feed : recorded) {
      if (feed.firstGap != null && feed.firstGap.beforeNs() < trust.beforeNs()) {
        gaps.put(feed.key, feed.firstGap);
      }
    }

    List<StoredFile> added = trust.added();
    List<Feed> feeds = added == null ? null : count(day, recorded, added, gaps);
    return feeds == null ? Objects.requireNonNull(count(day, List.of(), day.files(), gaps)) : feeds;
  }

  /** Null if a gap may be among the rows of the base. */
  private static @Nullable List<Feed> count(
      StoredDay day, List<Feed> base, List<StoredFile> files, Map<Feed.Key, Feed.Gap> gaps) {
    Map<Feed.Key, Feed> feeds = new TreeMap<>(ORDER);
    Map<Feed.Key, Long> floors = new HashMap<>();
    for (Feed feed : base) {
      feeds.computeIfAbsent(feed.key, Feed::new).add(feed);
      floors.put(feed.key, feed.lastSequence);
    }

    Map<Feed.Key, List<GapSearch.Place>> places = new HashMap<>();
    for (StoredFile file : files) {
      for (Census.Part part : day.census(file)) {
        Feed.Key key = part.feed().key;
        if (key.epochDay() == day.day().date().toEpochDay()) {
          feeds.computeIfAbsent(key, Feed::new).add(part.feed());
          places
              .computeIfAbsent(key, any -> new ArrayList<>())
              .add(new GapSearch.Place(file, file.groups().get(part.group()), part.feed()));
        }
      }
    }

    for (Feed feed : feeds.values()) {
      if (feed.missing() > 0) {
        Feed.Gap known = gaps.get(feed.key);
        List<GapSearch.Place> own = places.getOrDefault(feed.key, List.of());
        long floor = floors.getOrDefault(feed.key, Long.MIN_VALUE);
        feed.firstGap = known == null ? GapSearch.first(day, feed, own, floor) : known;
        if (feed.firstGap == null) {
          return null;
        }
      }
    }

    return List.copyOf(feeds.values());
  }
}
