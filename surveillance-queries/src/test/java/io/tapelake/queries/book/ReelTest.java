package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Pages and chart samples beside plain look-ups, on a feed where many events share an instant. */
class ReelTest {
  private static final int DEPTH = 2;
  private static final RandomFeed FEED = new RandomFeed(new Random(9), "XTST", 4, 120);
  private static final Instrument INSTRUMENT = new Instrument("XTST", "A");
  private static final List<BookEvent> EVENTS = new ArrayList<>();

  private static BookLake lake;
  private static MarketView view;

  @BeforeAll
  static void open(@TempDir Path folder) {
    lake = new BookLake(folder, BookLake.TINY);
    lake.append("feed", FEED.tape.events);
    lake.checkpoint();
    view = lake.books.current();
    view.replay(INSTRUMENT, FEED.firstNs, FEED.lastNs, (event, after) -> EVENTS.add(event));
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @Test
  void pagesGiveEachEventOnceAndTheBookOfALookUpAfterIt() {
    List<BookEvent> paged = new ArrayList<>();
    int cutsWithinAnInstant = 0;
    Position at = new Position(FEED.firstNs, 0);
    for (boolean hasLater = true; hasLater; ) {
      Reel reel = cut(at, 0, 7);
      Set<Level> levels = new HashSet<>(reel.levels());
      cutsWithinAnInstant += reel.frames().get(0).position().step() > 1 ? 1 : 0;
      for (Reel.Frame frame : reel.frames()) {
        for (Level change : frame.changes()) {
          levels.removeIf(old -> old.side() == change.side() && old.price() == change.price());
          if (change.orders() > 0) {
            levels.add(change);
          }
        }

        BookEvent event = frame.event();
        Book book = view.book(INSTRUMENT, event.tsNs(), event.sequence()).book();
        assertThat(levels).containsExactlyInAnyOrderElementsOf(Level.best(book, DEPTH));
        assertThat(frame.resting()).isEqualTo(book.order(event.reference()));
        paged.add(event);
        at = frame.position();
      }

      hasLater = reel.hasLater();
    }

    assertThat(paged).hasSizeGreaterThan(100).isEqualTo(EVENTS);
    assertThat(cutsWithinAnInstant).isPositive();
  }

  @Test
  void aPageReachesBackFromAnyPositionButNotOutOfItsWindow() {
    List<Reel.Frame> all = cut(new Position(FEED.firstNs, 0), 0, 5000).frames();
    for (int count = 1; count <= all.size(); count += 7) {
      Reel reel = cut(all.get(count - 1).position(), 20, 3);
      int first = Math.max(0, count - 20);
      assertThat(reel.frames())
          .map(Reel.Frame::event)
          .isEqualTo(EVENTS.subList(first, Math.min(all.size(), count + 3)));
      assertThat(reel.hasEarlier()).isEqualTo(first > 0);
      assertThat(reel.hasLater()).isEqualTo(count + 3 < all.size());
    }
  }

  @Test
  void aPageOpensWithTheOrdersOfLevelsThatComeIntoViewAndWarnsOfAGap() {
    Tape tape = new Tape(LocalDate.of(2021, 2, 1), "XTST");
    tape.start(0);
    for (int price = 10; price > 5; price--) {
      tape.add(1, price, "BUY", price, 100);
    }

    tape.change(3, "DELETE", 10, 100);
    tape.add(4, 20, "SELL", 20, 100).set(Column.SEQUENCE, 9);
    lake.append("gapped", tape.events);

    Position at = new Position(tape.time(2), Position.ALL);
    Reel reel =
        Reel.cut(
            lake.books.current(),
            new Reel.Request(tape.instrument(), tape.time(0), tape.time(4), at, 0, 10, DEPTH));
    assertThat(reel.orders()).map(RestingOrder::reference).containsExactly(10L, 9L, 8L);
    assertThat(reel.frames().get(0).changes())
        .containsExactly(
            new Level(Side.BUY, 10 * Decimals.ONE, 0, 0),
            new Level(Side.BUY, 8 * Decimals.ONE, 100 * Decimals.ONE, 1));
    assertThat(reel.completeness().caveats()).map(Caveat::kind).containsExactly(Caveat.Kind.GAP);
  }

  @Test
  void aProfileHasFewSamplesAndEachIsTheBookOfItsTime() {
    List<Profile.Sample> samples =
        Profile.of(view, INSTRUMENT, FEED.firstNs, FEED.lastNs, 10, DEPTH).samples();

    assertThat(samples).hasSizeBetween(6, 11);
    assertThat(samples.stream().mapToInt(Profile.Sample::events).sum()).isEqualTo(EVENTS.size());
    for (Profile.Sample sample : samples) {
      assertThat(sample.levels())
          .isEqualTo(Level.best(view.book(INSTRUMENT, sample.tsNs()).book(), DEPTH));
    }
  }

  private static Reel cut(Position at, int before, int after) {
    return Reel.cut(
        view, new Reel.Request(INSTRUMENT, FEED.firstNs, FEED.lastNs, at, before, after, DEPTH));
  }
}
