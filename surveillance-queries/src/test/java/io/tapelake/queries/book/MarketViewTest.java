package io.tapelake.queries.book;

import static io.tapelake.queries.book.Caveat.Kind.CHANNELS_DIFFER;
import static io.tapelake.queries.book.Caveat.Kind.FEED_ENDED;
import static io.tapelake.queries.book.Caveat.Kind.GAP;
import static io.tapelake.queries.book.Caveat.Kind.IRREGULAR;
import static io.tapelake.queries.book.Caveat.Kind.LATE_START;
import static io.tapelake.queries.book.Caveat.Kind.UNKNOWN_ORDER;
import static io.tapelake.queries.book.Caveat.Kind.UNNUMBERED;
import static io.tapelake.queries.book.Caveat.Kind.UNPLACED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MarketViewTest {
  private static BookLake lake;
  private static int days;

  private final Tape tape = new Tape(LocalDate.of(2021, 1, 4).plusDays(days++), "XTST");

  @BeforeAll
  static void open(@TempDir Path folder) {
    lake = new BookLake(folder, BookLake.TINY);
  }

  @AfterAll
  static void close() {
    lake.close();
  }

  @Test
  void keepsPriorityThroughCancelsButNotReplacesAndStepsWithinANanosecond() {
    tape.start(0);
    tape.add(1, 9, "BUY", 10, 100);
    tape.add(1, 8, "BUY", 10, 200);
    tape.add(1, 7, "BUY", 10, 300);
    tape.add(2, 6, "BUY", 11, 5);
    tape.change(3, "CANCEL", 8, 50);
    tape.replace(4, 9, 20, 10, 100);
    List<Event> shuffled = new ArrayList<>(tape.events);
    Collections.reverse(shuffled);
    lake.append("feed", shuffled);

    Book book = at(4).book();
    assertThat(book.orders(Side.BUY)).map(RestingOrder::reference).containsExactly(6L, 8L, 7L, 20L);
    assertThat(book.order(8).sinceNs()).isEqualTo(tape.time(1));
    Map<Long, OwnOrder> own = Map.of(7L, new OwnOrder("id", "=A1", null, "desk"));
    assertThat(BookLake.lines(rows -> new Ladder(book, 0).byLevel(own, rows)))
        .containsExactly("BUY,11,5,1,0,0", "BUY,10,550,3,300,1");
    assertThat(BookLake.lines(rows -> new Ladder(book, 2).byOrder(own, rows)).get(2))
        .startsWith("BUY,10,300,2,7,")
        .endsWith(",true,id,=A1,null,desk");
    assertThat(new Ladder(book, 1).orders()).hasSize(1);

    MarketView view = lake.books.current();
    assertThat(BookLake.levels(view.book(tape.instrument(), tape.time(1), 3)))
        .containsExactly("BUY,10,300,2");
    assertThat(view.book(tape.instrument(), tape.time(1) - 1).book().orderCount()).isZero();
  }

  @Test
  void replaysAWindowWithTradesAndHaltsAndLeavesACrossedBookAlone() {
    tape.start(0);
    tape.add(1, 1, "SELL", 10, 100);
    tape.event(2, "TRADING_ACTION").set(Column.STATUS, "HALTED");
    tape.add(3, 2, "BUY", 11, 60);
    tape.event(4, "CROSS").set(Column.QUANTITY, 60 * Decimals.ONE).set(Column.PRINTABLE, true);
    tape.change(5, "EXECUTE", 2, 60).set(Column.PRINTABLE, false);
    tape.event(6, "TRADING_ACTION").set(Column.STATUS, "TRADING");
    lake.append("feed", tape.events);

    assertThat(at(4).book().remarks()).hasSize(2).anyMatch(text -> text.contains("HALTED"));
    assertThat(at(6).book().remarks()).isEmpty();
    List<String> heard = new ArrayList<>();
    BookListener listener =
        (event, after) ->
            heard.add(
                "%s %s %s %s"
                    .formatted(
                        event.type(), event.side(), event.printable(), after.isLockedOrCrossed()));
    lake.books.current().replay(tape.instrument(), tape.time(3), tape.time(5), listener);
    assertThat(heard)
        .containsExactly("ADD BUY false true", "CROSS null true true", "EXECUTE BUY false false");
  }

  @Test
  void saysFromWhenAGapMattersUntilItIsFilled() {
    fourOrders();
    tape.change(50, "DELETE", 2, 0);
    tape.end(60);
    lake.append(
        "feed", Stream.concat(tape.numbers(1, 2).stream(), tape.numbers(5, 7).stream()).toList());

    assertThat(kinds(9)).isEmpty();
    assertThat(kinds(10)).containsExactly(GAP);
    assertThat(kinds(100)).containsExactly(GAP, UNKNOWN_ORDER);
    assertThat(at(100).completeness().sentences().get(0))
        .contains("messages 3 to 4", "T12:00:10-05:00 and", "T12:00:40-05:00");

    lake.append("feed", tape.numbers(3, 4));
    assertThat(kinds(100)).isEmpty();
    assertThat(BookLake.levels(at(100))).containsExactly("BUY,10,13,3");
  }

  @Test
  void saysWhenTheFeedStartsLateOrHasEnded() {
    fourOrders();
    assertThat(kinds(40)).containsExactly(Caveat.Kind.NO_FEED);
    lake.append("feed", tape.numbers(3, 5));
    assertThat(kinds(40)).containsExactly(LATE_START);
    assertThat(kinds(41)).containsExactly(LATE_START, FEED_ENDED);
  }

  @Test
  void takesAnExcerptForALateStartUnlessItHasTheDirectory() {
    tape.add(1, 1, "BUY", 10, 1);
    tape.symbol = "LISTED";
    tape.event(2, "DIRECTORY");
    lake.append("feed", tape.events);
    assertThat(kinds(2)).isEmpty();
    tape.symbol = "O'NEIL";
    assertThat(kinds(2)).containsExactly(LATE_START);
  }

  @Test
  void saysWhatItCannotPlaceOrBelieve() {
    fourOrders();
    tape.change(50, "DELETE", 99, 0).unset(Column.SYMBOL);
    tape.change(60, "EXECUTE", 1, 5);
    lake.append("feed", tape.events);
    assertThat(kinds(49)).isEmpty();
    assertThat(kinds(60)).containsExactly(UNPLACED, IRREGULAR);

    lake.append("feed", List.of(tape.change(0, "DELETE", 2, 0).unset(Column.TS_NS)));
    assertThat(kinds(1)).containsExactly(UNPLACED);
  }

  @Test
  void ordersMessagesWithoutNumbersByTheLifeOfAnOrder() {
    tape.start(0);
    tape.change(1, "DELETE", 1, 0);
    tape.add(1, 1, "BUY", 10, 1);
    tape.events.forEach(event -> event.unset(Column.SEQUENCE));
    lake.append("feed", tape.events);
    assertThat(kinds(1)).containsExactly(UNNUMBERED);
    assertThat(at(1).book().orderCount()).isZero();
  }

  @Test
  void countsOnceWhatTwoChannelsHave() {
    fourOrders();
    tape.change(50, "CANCEL", 4, 1);
    tape.change(50, "CANCEL", 4, 1);
    lake.append("file", tape.events);
    lake.append("capture", tape.numbers(4, 7));
    assertThat(BookLake.levels(at(50))).containsExactly("BUY,10,13,4");
    assertThat(kinds(50)).isEmpty();
    assertThat(at(50).book().remarks()).singleElement().asString().contains("capture, file");
  }

  @Test
  void followsABranchFromWhereItLeftItsTrunk() {
    fourOrders();
    lake.append("feed", tape.events);
    tape.events.subList(3, 5).clear();
    tape.add(30, 3, "BUY", 10, 100);
    lake.append("feed#2", tape.numbers(4, 4));
    assertThat(kinds(30)).contains(CHANNELS_DIFFER);

    BookAt branch = only("feed#2", 30);
    assertThat(BookLake.levels(branch)).containsExactly("BUY,10,103,3");
    assertThat(branch.completeness().caveats()).isEmpty();
    assertThat(BookLake.levels(only("feed", 30))).containsExactly("BUY,10,7,3");
    assertThatThrownBy(() -> only("other", 30)).hasMessageContaining("are feed, feed#2");
  }

  @Test
  void keepsVenuesAndDaysApartAcrossUtcMidnight() {
    long evening = Duration.ofHours(7).toSeconds();
    Tape other = new Tape(tape.day.date(), "XOTH");
    Tape next = new Tape(tape.day.date().plusDays(1), "XTST");
    days++;
    tape.add(evening - 1, 1, "BUY", 10, 1);
    tape.add(evening + 1, 2, "BUY", 10, 2);
    other.add(evening, 1, "BUY", 10, 4);
    other.symbol = "THERE";
    other.add(evening, 2, "BUY", 10, 8);
    next.add(0, 3, "BUY", 10, 16);
    lake.append(
        "feed", Stream.of(tape, other, next).flatMap(each -> each.events.stream()).toList());

    assertThat(BookLake.levels(at(evening + 1))).containsExactly("BUY,10,3,2");
    assertThat(BookLake.levels(at(Duration.ofDays(1).toSeconds()))).containsExactly("BUY,10,16,1");
    MarketView view = lake.books.current();
    assertThat(view.venues("O'NEIL", tape.day.date())).containsExactly("XOTH", "XTST");
    assertThat(view.venues("THERE", tape.day.date())).containsExactly("XOTH");
    assertThat(view.venues("THERE", next.day.date())).isEmpty();
  }

  private void fourOrders() {
    tape.start(0);
    for (int order = 1; order <= 4; order++) {
      tape.add(10L * order, order, "BUY", 10, 1L << (order - 1));
    }
  }

  private BookAt at(long second) {
    return lake.books.current().book(tape.instrument(), tape.time(second));
  }

  private BookAt only(String channel, long second) {
    Instrument instrument = new Instrument(tape.venue, tape.symbol, channel);
    return lake.books.current().book(instrument, tape.time(second));
  }

  private List<Caveat.Kind> kinds(long second) {
    return at(second).completeness().caveats().stream().map(Caveat::kind).toList();
  }
}
