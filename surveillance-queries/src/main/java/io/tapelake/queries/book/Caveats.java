package io.tapelake.queries.book;

import static io.tapelake.queries.book.TradingDay.describe;

import java.util.ArrayList;
import java.util.List;

/** Judges a book by what it has met and by what is stored of its venue's feeds. */
final class Caveats {
  private Caveats() {}

  /**
   * The book's completeness.
   *
   * @param feeds those of its venue and day
   */
  static Completeness of(Book book, List<Feed> feeds, TradingDay day, long atNs) {
    List<Caveat> caveats = new ArrayList<>(ofFeeds(book, feeds, day, atNs));
    add(
        caveats,
        Caveat.Kind.UNKNOWN_ORDER,
        book.unknown,
        "named an order that was not in the book");
    add(
        caveats,
        Caveat.Kind.IRREGULAR,
        book.irregular,
        "reused a live order's reference, took more than was open, or added an order with no side");
    add(
        caveats,
        Caveat.Kind.CHANNELS_DIFFER,
        book.unshared,
        "came in only one of the merged channels " + String.join(", ", book.channels));
    return new Completeness(caveats);
  }

  /** One whole feed is enough, whatever the others lack. */
  private static List<Caveat> ofFeeds(Book book, List<Feed> feeds, TradingDay day, long atNs) {
    if (feeds.isEmpty()) {
      String sentence = "No feed of %s is stored for %s.".formatted(book.venue(), day.date());
      return List.of(new Caveat(Caveat.Kind.NO_FEED, day.firstNs(), sentence));
    }

    List<Caveat> caveats = new ArrayList<>();
    for (Feed feed : feeds) {
      if (book.channels.isEmpty() || book.channels.contains(feed.key.channel())) {
        List<Caveat> own = of(feed, book, day);
        own.removeIf(caveat -> caveat.fromNs() > atNs);
        if (own.isEmpty()) {
          return own;
        }

        caveats.addAll(own);
      }
    }

    return caveats;
  }

  private static List<Caveat> of(Feed feed, Book book, TradingDay day) {
    List<Caveat> caveats = new ArrayList<>();
    String channel = "Channel " + feed.key.channel();
    if (feed.unplaced.count > 0) {
      caveats.add(
          new Caveat(
              Caveat.Kind.UNPLACED,
              Math.max(day.firstNs(), feed.unplaced.firstNs),
              "%s has %s about orders with no symbol or no time, which no book includes."
                  .formatted(channel, feed.unplaced.messages())));
    }

    if (feed.firstNs > feed.lastNs) {
      caveats.add(new Caveat(Caveat.Kind.FEED_ENDED, day.firstNs(), channel + " has no times."));
      return caveats;
    }

    boolean lacksFirst = feed.numbered > 0 && feed.firstSequence > 1;
    // An excerpt is numbered from 1 too, but lacks the morning's directory.
    if (lacksFirst || !(feed.hasStart || book.isListed)) {
      caveats.add(
          new Caveat(
              Caveat.Kind.LATE_START,
              day.firstNs(),
              "%s starts at %s, %s, so earlier orders are missing."
                  .formatted(
                      channel,
                      describe(feed.firstNs),
                      lacksFirst
                          ? "with message " + feed.firstSequence
                          : "without the start of the day")));
    }

    if (feed.unnumbered > 0) {
      caveats.add(
          new Caveat(
              Caveat.Kind.UNNUMBERED,
              day.firstNs(),
              channel + " has messages without numbers, so a gap would not show."));
    }

    Feed.Gap gap = feed.firstGap;
    if (gap != null) {
      long more = feed.missing() - (gap.last() - gap.first() + 1);
      caveats.add(
          new Caveat(
              Caveat.Kind.GAP,
              gap.afterNs(),
              "%s has a gap: it lacks %s, sent between %s and %s%s."
                  .formatted(
                      channel,
                      gap.first() == gap.last()
                          ? "message " + gap.first()
                          : "messages " + gap.first() + " to " + gap.last(),
                      describe(gap.afterNs()),
                      describe(gap.beforeNs()),
                      more > 0 ? ", and " + Tally.messages(more) + " later in the day" : "")));
    }

    if (!feed.hasEnd) {
      caveats.add(
          new Caveat(
              Caveat.Kind.FEED_ENDED,
              feed.lastNs + 1,
              "%s is stored only up to %s, so later events are missing."
                  .formatted(channel, describe(feed.lastNs))));
    }

    return caveats;
  }

  private static void add(List<Caveat> caveats, Caveat.Kind kind, Tally tally, String what) {
    if (tally.count > 0) {
      caveats.add(
          new Caveat(
              kind,
              tally.firstNs,
              "%s %s, %sat %s."
                  .formatted(
                      tally.messages(),
                      what,
                      tally.count > 1 ? "the first " : "",
                      describe(tally.firstNs))));
    }
  }
}
