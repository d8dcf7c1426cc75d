package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Side;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against books that others have rebuilt from real Nasdaq flow. */
class RealBooksTest {
  private static final Instrument AAPL = new Instrument("XNAS", "AAPL");
  private static final long NO_LEVEL = 9_999_999_999L;

  @Test
  void givesBothPublishedBooksInEveryLayout(@TempDir Path folder) throws IOException {
    List<Event> events = BookLake.decode(SharedData.file("itch/aapl-20200130.itch"));
    try (BookLake lake = new BookLake(folder, new Sizes(4096, 300, 3000))) {
      lake.append("XNAS.itch", events);
      expectBoth(lake, events);
      assertThat(lake.checkpoint()).singleElement().asString().startsWith("made");
      expectBoth(lake, events);
      assertThat(lake.compact(BookLake.MUCH_LATER, "market_data")).contains("settle market_data");
      expectBoth(lake, events);
    }
  }

  /**
   * LOBSTER shows only the best levels, without their orders, and starts at 09:30. So each step
   * starts from its previous row, with the message's order split from the rest of its level. A
   * level that moves up into view cannot be known, and all others must be equal.
   */
  @ParameterizedTest
  @CsvSource({
    "AAPL_2012-06-21_message_50, AAPL_2012-06-21_orderbook_50, 671",
    "AMZN_message_20k, AMZN_orderbook_20k, 19999"
  })
  void agreesWithLobsterAtEveryStep(String messageFile, String bookFile, int steps)
      throws IOException {
    List<long[]> messages = lobster(messageFile);
    List<long[]> rows = lobster(bookFile);
    assertThat(rows).hasSameSizeAs(messages).hasSize(steps + 1);
    int depth = rows.get(0).length / 4;
    for (int step = 1; step <= steps; step++) {
      long[] message = messages.get(step);
      Book book = new Book("XNAS", "ANY");
      for (Side side : Side.values()) {
        for (List<Long> level : levels(rows.get(step - 1), side)) {
          boolean isNamed =
              message[1] >= 2
                  && message[1] <= 4
                  && side == side(message)
                  && level.get(0) == message[4];
          // Only a deletion says how large its order was.
          long own = !isNamed ? 0 : message[1] == 3 ? message[3] : level.get(1);
          book.add(-book.arrived() - 1, side, level.get(0), level.get(1) - own, 0);
          if (isNamed) {
            book.add(message[2], side, level.get(0), own, 0);
          }
        }
      }

      book.apply(event(message));
      assertThat(book.unknown.count + book.irregular.count).as("step %s", step).isZero();
      for (Side side : Side.values()) {
        List<List<Long>> expected = levels(rows.get(step), side);
        List<List<Long>> actual = levels(book, side, depth);
        boolean hasMovedUp = actual.size() == depth - 1 && message[1] != 1 && side == side(message);
        assertThat(actual)
            .as("step %s", step)
            .isEqualTo(hasMovedUp ? expected.subList(0, depth - 1) : expected);
      }
    }
  }

  private static void expectBoth(BookLake lake, List<Event> events) throws IOException {
    MarketView view = lake.books.current();
    BookAt early = view.book(AAPL, events.get(1000).number(Column.TS_NS), 1001);
    assertThat(BookLake.levels(early))
        .map(line -> line.substring(0, line.lastIndexOf(',')))
        .containsExactlyInAnyOrderElementsOf(published(1001));
    assertThat(early.book().orderCount()).isEqualTo(80);

    BookAt last = view.book(AAPL, events.get(9999).number(Column.TS_NS));
    assertThat(BookLake.levels(last)).isEqualTo(published(10_000));
    assertThat(last.completeness().caveats()).isEmpty();
  }

  private static List<String> published(int messages) throws IOException {
    return Files.readAllLines(SharedData.file("itch/aapl-20200130.book-after-" + messages + ".csv"))
        .stream()
        .skip(1)
        .map(line -> line.replaceFirst("^B", "BUY").replaceFirst("^S", "SELL"))
        .map(line -> line.replaceFirst("(\\.00|(?<=\\.\\d)0),", ","))
        .toList();
  }

  private static List<long[]> lobster(String name) throws IOException {
    Path file = SharedData.file("lobster/" + name + ".csv.gz");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(
              line ->
                  Stream.of(line.split(","))
                      .mapToLong(n -> new BigDecimal(n).longValue())
                      .toArray())
          .toList();
    }
  }

  private static Side side(long[] message) {
    return message[5] == 1 ? Side.BUY : Side.SELL;
  }

  private static BookEvent event(long[] message) {
    String type = List.of("ADD", "CANCEL", "DELETE", "EXECUTE", "TRADE").get((int) message[1] - 1);
    return new BookEvent(
        0, 0, "", type, side(message), message[4], message[3], message[2], 0, 0, false, null, null);
  }

  private static List<List<Long>> levels(long[] row, Side side) {
    List<List<Long>> levels = new ArrayList<>();
    for (int at = side == Side.SELL ? 0 : 2; at < row.length; at += 4) {
      if (Math.abs(row[at]) != NO_LEVEL) {
        levels.add(List.of(row[at], row[at + 1]));
      }
    }

    return levels;
  }

  private static List<List<Long>> levels(Book book, Side side, int depth) {
    List<List<Long>> levels = new ArrayList<>();
    for (int level = 0; level < Math.min(depth, book.levels(side).size()); level++) {
      levels.add(List.of(book.levels(side).price(level), book.levels(side).quantity(level)));
    }

    return levels;
  }
}
