package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.PinnedTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * After each thing that can happen to a day, the book with checkpoints is the book without them,
 * and both are that of a plain model. {@code -Dtapelake.book-seeds=N} tries more histories.
 */
class CheckpointPropertyTest {
  private static final int PIECES = 8;
  private static final List<String> VENUES = List.of("XONE", "XTWO");

  private final List<Event> stored = new ArrayList<>();
  private final Map<Long, List<Event>> past = new LinkedHashMap<>();
  private Random random;
  private BookLake lake;
  private Books plain;
  private RandomFeed feed;
  private int fromCheckpoints;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("tapelake.book-seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void checkpointsNeverChangeABook(long seed, @TempDir Path folder) {
    this.random = new Random(seed);
    this.feed = new RandomFeed(random, "XONE", PIECES, 120);
    try (BookLake opened = new BookLake(folder, BookLake.TINY)) {
      this.lake = opened;
      this.plain = Books.withoutCheckpoints(lake.lake);
      int gap = 1 + random.nextInt(3);
      for (int piece = 0; piece < PIECES - 2; piece++) {
        if (piece != gap) {
          append("feed", feed.pieces.get(piece));
        }

        if (piece % 2 == 1) {
          checkThenCheckpoint();
        }
      }

      // A live feed's shards arrive unevenly.
      Map<Boolean, List<Event>> shards =
          feed.pieces.get(PIECES - 2).stream()
              .collect(Collectors.partitioningBy(e -> "A".equals(e.string(Column.SYMBOL))));
      append("feed", shards.get(false));
      checkThenCheckpoint();
      append("feed", shards.get(true));
      assertThat(lake.compact(Instant.EPOCH, "market_data", BookCheckpoints.TABLE))
          .contains("pack market_data");
      checkThenCheckpoint();

      List<Runnable> changes = new ArrayList<>();
      changes.add(() -> append("feed", feed.pieces.get(gap)));
      changes.add(() -> append("feed", feed.pieces.get(PIECES - 1)));
      changes.add(() -> append("copy", feed.pieces.get(random.nextInt(PIECES - 1))));
      changes.add(() -> append("other", new RandomFeed(random, "XTWO", 1, 200).tape.events));
      changes.add(this::settle);
      Collections.shuffle(changes, random);
      for (Runnable change : changes) {
        change.run();
        checkThenCheckpoint();
      }

      settle();
      checkPast();
      lake.checkpoint();
      lake.expire();
      checkPast();

      reload(feed.pieces.get(random.nextInt(PIECES - 1)));
      checkThenCheckpoint();
      assertThat(fromCheckpoints).isGreaterThan(100);
    }
  }

  private void settle() {
    lake.compact(BookLake.MUCH_LATER, "market_data");
    assertThat(Lane.isSettled(lake.books.current().day(feed.tape.day).day().files())).isTrue();
  }

  private void append(String channel, List<Event> events) {
    events.forEach(event -> stored.add(event.copy()));
    past.put(lake.append(channel, events), List.copyOf(stored));
  }

  /** The same numbers and times come back with other prices, and a rewrite hides the new file. */
  private void reload(List<Event> piece) {
    long first = piece.get(0).number(Column.SEQUENCE);
    LongPredicate isInPiece = sequence -> sequence >= first && sequence < first + piece.size();
    lake.remove(
        row ->
            row.getField("venue").equals("XONE")
                && isInPiece.test((Long) row.getField("sequence")));
    stored.removeIf(
        e -> "XONE".equals(e.string(Column.VENUE)) && isInPiece.test(e.number(Column.SEQUENCE)));
    check();
    for (Event event : piece) {
      if (event.has(Column.PRICE)) {
        event.set(Column.PRICE, event.number(Column.PRICE) + Decimals.ONE);
      }
    }

    append("feed", piece);
    settle();
  }

  private void checkThenCheckpoint() {
    check();
    lake.checkpoint();
    check();
  }

  private void check() {
    MarketView quick = lake.books.current();
    compare(quick, plain.current(), stored, 12);
    long fromNs = time();
    assertThat(heard(quick, fromNs)).isEqualTo(heard(plain.current(), fromNs));
  }

  private void checkPast() {
    past.forEach(
        (commit, events) -> {
          PinnedTable pinned =
              AsOf.parse(commit.toString(), null)
                  .resolve(lake.lake, List.of("market_data"))
                  .table("market_data");
          compare(lake.books.at(pinned), plain.at(pinned), events, 4);
        });
  }

  private void compare(MarketView quick, MarketView slow, List<Event> events, int tries) {
    for (int i = 0; i < tries; i++) {
      String symbol = RandomFeed.SYMBOLS.get(random.nextInt(RandomFeed.SYMBOLS.size()));
      Instrument instrument = new Instrument(VENUES.get(i % 6 / 5), symbol);
      long atNs = i == 0 ? feed.lastNs : time();
      BookAt found = quick.book(instrument, atNs);
      BookAt replayed = slow.book(instrument, atNs);
      assertThat(found.book().byArrival()).isEqualTo(RandomFeed.model(events, instrument, atNs));
      assertThat(BookState.of(found.book())).isEqualTo(BookState.of(replayed.book()));
      assertThat(BookLake.levels(found)).isEqualTo(BookLake.levels(replayed));
      assertThat(found.completeness()).isEqualTo(replayed.completeness());
      fromCheckpoints +=
          quick.day(feed.tape.day).start(instrument.venue(), symbol, atNs).books().size();
    }
  }

  /** A whole second, so that it is often the time of an event. */
  private long time() {
    long second = Duration.ofSeconds(1).toNanos();
    return feed.firstNs + random.nextLong((feed.lastNs - feed.firstNs) / second + 1) * second;
  }

  private Map<String, List<Object>> heard(MarketView view, long fromNs) {
    Map<String, List<Object>> heard = new TreeMap<>();
    view.replayAll(
        "XONE",
        fromNs,
        feed.lastNs,
        symbol -> {
          List<Object> own = new ArrayList<>();
          assertThat(heard.put(symbol, own)).isNull();
          return new BookListener() {
            @Override
            public void start(Book before) {
              own.add(before.byArrival());
            }

            @Override
            public void event(BookEvent event, Book after) {
              own.add(event);
            }

            @Override
            public void end(Book last, Completeness completeness) {
              own.add(List.of(last.byArrival(), completeness));
            }
          };
        });
    assertThat(heard).isNotEmpty();
    return heard;
  }
}
