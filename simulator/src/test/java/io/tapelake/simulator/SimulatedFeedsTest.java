package io.tapelake.simulator;

import static io.tapelake.simulator.DecodedDay.DATE;
import static io.tapelake.simulator.DecodedDay.DEFAULT;
import static io.tapelake.simulator.DecodedDay.FIX;
import static io.tapelake.simulator.DecodedDay.is;
import static io.tapelake.simulator.DecodedDay.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SimulatedFeedsTest {
  private static final Size SMALL = new Size(6, 4000, 0);

  @Test
  void itchShowsTheDropCopysOrdersAndFillsAndObeysPriceAndTime() {
    Set<String> orders = new HashSet<>();
    Set<String> trades = new HashSet<>();
    for (Event event : FIX) {
      String venue = text(event, Column.VENUE) + " " + text(event, Column.SYMBOL) + " ";
      boolean shows =
          !event.has(Column.DISPLAYED_QUANTITY) && text(event, Column.TIME_IN_FORCE).equals("DAY");
      if (shows && (is(event, "NEW") || is(event, "REPLACE"))) {
        orders.add(
            venue
                + text(event, Column.VENUE_ORDER_ID)
                + " "
                + text(event, Column.SIDE)
                + " "
                + event.number(Column.LIMIT_PRICE)
                + " "
                + event.number(Column.LEAVES_QUANTITY));
      } else if (is(event, "FILL")) {
        trades.add(
            venue
                + text(event, Column.MATCH_ID)
                + " "
                + event.number(Column.LAST_PRICE)
                + " "
                + event.number(Column.TS_NS));
      }
    }

    assertThat(orders).hasSizeGreaterThan(10_000);
    assertThat(trades).hasSizeGreaterThan(1000);
    for (int venue = 0; venue < 2; venue++) {
      ReplayedBooks books = new ReplayedBooks();
      DEFAULT.itch(
          venue,
          event -> {
            books.apply(event);
            String place = text(event, Column.VENUE) + " " + text(event, Column.SYMBOL) + " ";
            if (is(event, "ADD") || is(event, "REPLACE")) {
              orders.remove(
                  place
                      + event.number(Column.ORDER_REFERENCE)
                      + " "
                      + text(event, Column.SIDE)
                      + " "
                      + event.number(Column.PRICE)
                      + " "
                      + event.number(Column.QUANTITY));
            } else if (event.has(Column.MATCH_NUMBER) && event.has(Column.PRICE)) {
              trades.remove(
                  place
                      + event.number(Column.MATCH_NUMBER)
                      + " "
                      + event.number(Column.PRICE)
                      + " "
                      + event.number(Column.TS_NS));
            }
          });
      assertThat(books.isEmpty()).as("the books end empty").isTrue();
    }

    assertThat(orders).isEmpty();
    assertThat(trades).isEmpty();
  }

  @Test
  void ouchRepeatsPartOfTheDropCopy() {
    Set<String> reports = FIX.stream().map(SimulatedFeedsTest::outcome).collect(Collectors.toSet());
    List<String> replies = new ArrayList<>();
    DEFAULT.ouch(
        event -> {
          if (Stream.of("NEW", "FILL", "CANCEL", "EXPIRE", "BUST")
              .anyMatch(type -> is(event, type))) {
            replies.add(outcome(event));
          }
        });

    assertThat(replies).hasSizeGreaterThan(2000);
    assertThat(replies.stream().filter(reply -> !reports.contains(reply)).limit(3)).isEmpty();
  }

  @Test
  void theMixIsThatOfARealDay() {
    DayReport report = DEFAULT.report();

    assertThat(report.itchTotal()).isCloseTo(300_000, withinPercentage(3));
    assertThat(FIX).hasSize((int) report.fixReports());
    Map.of("A", 43.6, "D", 42.6, "U", 8.1, "E", 2.1, "I", 1.5, "X", 1.0, "F", 0.6, "P", 0.5)
        .forEach(
            (type, percent) ->
                assertThat(
                        100.0 * report.itchMessages().getOrDefault(type, 0L) / report.itchTotal())
                    .as(type)
                    .isCloseTo(percent, withinPercentage(20)));
  }

  @Test
  void theSameSeedGivesTheSameBytes() {
    Size size = new Size(3, 2000, 1);
    List<String> first = contents(DecodedDay.next(new Simulation(5, DATE, size)));

    assertThat(contents(DecodedDay.next(new Simulation(5, DATE, size))).equals(first)).isTrue();
    assertThat(
            Collections.disjoint(contents(DecodedDay.next(new Simulation(6, DATE, size))), first))
        .isTrue();
  }

  @Test
  void goodTillCancelOrdersOutliveTheWeekend() throws IOException {
    Simulation simulation = new Simulation(2, DATE, SMALL);
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    DecodedDay.next(simulation).bytes().get(2).writeTo(log);
    DecodedDay monday = DecodedDay.next(simulation);
    monday.bytes().get(2).writeTo(log);
    monday.itch(0, new ReplayedBooks()::apply);

    assertThat(monday.report().date()).isEqualTo(DATE.plusDays(3));
    assertThat(monday.report().truth()).isEmpty();
    assertThat(DecodedDay.fix(log.toByteArray()))
        .filteredOn(event -> is(event, "CANCEL") && text(event, Column.TIME_IN_FORCE).equals("GTC"))
        .isNotEmpty()
        .allMatch(
            event ->
                text(event, Column.ORDER_ID).contains("/20260306/")
                    && text(event, Column.CLIENT_ORDER_ID).startsWith("20260309"));
  }

  @Test
  void refusesWhatCannotBeADay() {
    assertThatThrownBy(() -> new Size(0, 10, 0))
        .hasMessage("Cannot simulate 0 symbols: give 1 to 65535");
    assertThatThrownBy(() -> new Simulation(1, LocalDate.of(1999, 1, 4), SMALL))
        .hasMessage("Cannot simulate 1999-01-04: give a date from 2015 to 2099");
  }

  private static List<String> contents(DecodedDay day) {
    return Stream.concat(
            day.bytes().stream().map(bytes -> bytes.toString(StandardCharsets.ISO_8859_1)),
            Stream.of(day.report().truthCsv()))
        .toList();
  }

  private static String outcome(Event event) {
    return Stream.of(
                Column.EVENT_TYPE,
                Column.SYMBOL,
                Column.SIDE,
                Column.VENUE_ORDER_ID,
                Column.MATCH_ID)
            .map(column -> text(event, column))
            .toList()
        + " "
        + event.number(Column.TS_NS)
        + (is(event, "FILL")
            ? " " + event.number(Column.LAST_QUANTITY) + " " + event.number(Column.LAST_PRICE)
            : "");
  }
}
