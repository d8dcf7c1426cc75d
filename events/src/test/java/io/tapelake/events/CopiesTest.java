package io.tapelake.events;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CopiesTest {
  private static final String FILL =
      "event_type=FILL symbol=ACME side=SELL trading_date=20000 ts_ns=5000000000 venue=XNAS"
          + " exec_id=E1 match_id=77 venue_order_id=V1 client_order_id=C1 account=A last_price=10"
          + " last_quantity=100 cumulative_quantity=100 protocol=FIX.4.4 sender=X target=FIRM";
  private static final String OUCH = "protocol=OUCH4.2 exec_id=77/port/T account=";
  private static final String NO_TRADE = " match_id= last_price= last_quantity=";
  private static final String REQUEST = "event_type=NEW_REQUEST exec_id= venue_order_id=";

  @ParameterizedTest
  @CsvSource({
    "true, '', ''",
    "true, '', venue= account= match_id=",
    "true, '', side=SELL_SHORT ts_ns=900000000000",
    "true, '', account=CLEARING client_order_id=other",
    "true, '', exec_id=own",
    "true, '', venue= trading_date=20001",
    "true, '', target=FIRM",
    "true, " + OUCH + ", venue_order_id=0x1 client_order_id=other venue=",
    "true, " + OUCH + ", match_id= exec_id=77 venue_order_id= client_order_id=",
    "true, " + OUCH + ", match_id=",
    "true, " + OUCH + " liquidity=AUCTION, ''",
    "true, event_type=NEW" + NO_TRADE + ", event_type=NEW exec_id=own" + NO_TRADE,
    "true, event_type=CANCEL " + OUCH + " exec_id=" + NO_TRADE + ", event_type=CANCEL" + NO_TRADE,
    "true, " + REQUEST + ", " + REQUEST,
    "false, " + REQUEST + ", " + REQUEST + " target=FIRM",
    "false, " + REQUEST + ", " + REQUEST + " ts_ns=5002000000",
    "false, '', venue=XLON",
    "false, '', side=BUY",
    "false, '', symbol=OTHER",
    "false, '', event_type=TRADE_REPORT",
    "false, '', last_quantity=50",
    "false, '', trading_date=20001 ts_ns=86405000000000",
    "false, '', target=FIRM cumulative_quantity=200",
    "false, match_id=, match_id= exec_id=E2",
    "false, match_id= venue=, match_id= venue= client_order_id=C2",
    "true, match_id=, match_id= venue_order_id=V2 client_order_id=C2",
    "false, match_id=, match_id= venue_order_id=V2 ts_ns=9000000000",
    "false, match_id=, match_id= venue_order_id=V2 venue=",
    "false, liquidity=AUCTION, venue_order_id=V2",
    "false, exec_id=0 match_id=, exec_id=0 match_id= ts_ns=9000000000",
    "false, " + OUCH + ", side=BUY",
    "false, " + OUCH + " liquidity=AUCTION, venue_order_id=V2 client_order_id=C2",
    "false, " + OUCH + ", " + OUCH + " exec_id=77/other/T venue_order_id=V2"
  })
  void tellsCopiesFromOtherEvents(boolean expected, String onSession, String onDropCopy) {
    Event session = event(onSession);
    Event drop = event("target=DROP " + onDropCopy);
    for (List<Event> arrivals : List.of(List.of(session, drop), List.of(drop, session))) {
      assertThat(Copies.areCopies(arrivals.get(0), arrivals.get(1))).isEqualTo(expected);
      assertThat(Copies.group(arrivals, event -> event)).hasSize(expected ? 1 : 2);

      RecentCopies recent = new RecentCopies();
      assertThat(recent.add(arrivals.get(0))).isNull();
      assertThat(recent.add(arrivals.get(1)) != null).isEqualTo(expected);
    }
  }

  @Test
  void aCopyWithNoVenueDoesNotJoinFillsOfTwoVenues() {
    List<Event> events = List.of(event(""), event("venue= target=DROP"), event("venue=XLON"));

    assertThat(Copies.group(events, event -> event)).extracting(List::size).containsExactly(2, 1);
  }

  @Test
  void equalFillsOfOneInstantArePairedOff() {
    Event first = event(OUCH);
    Event second = event(OUCH + " match_id=78 exec_id=78/port/T");
    Event firstCopy = event("target=DROP match_id=");
    Event secondCopy = event("target=DROP match_id= exec_id=E2");

    assertThat(Copies.group(List.of(first, second, firstCopy, secondCopy), event -> event))
        .containsExactly(List.of(first, firstCopy), List.of(second, secondCopy));
  }

  @Test
  void mergingTakesWhatTheFirstLacks() {
    Event merged = Copies.merge(List.of(event(OUCH + " last_price="), event("desk=D")));

    assertThat(merged.string(Column.EXEC_ID)).isEqualTo("77/port/T");
    assertThat(merged.string(Column.ACCOUNT)).isEqualTo("A");
    assertThat(merged.string(Column.DESK)).isEqualTo("D");
    assertThat(merged.number(Column.LAST_PRICE)).isEqualTo(10);
  }

  @Test
  void aStreamForgetsOldEvents() {
    RecentCopies recent = new RecentCopies();
    recent.add(event(""));
    recent.forgetBefore(5_000_000_000L);
    assertThat(recent.events()).hasSize(1);

    recent.forgetBefore(5_000_000_001L);
    assertThat(recent.events()).isEmpty();
    assertThat(recent.add(event("target=DROP"))).isNull();
  }

  private static Event event(String changes) {
    Event event = new Event(EventTable.ORDERS);
    for (String field : (FILL + " " + changes).trim().split(" +", -1)) {
      String[] parts = field.split("=", -1);
      Column column = Objects.requireNonNull(EventTable.ORDERS.column(parts[0]));
      if (parts[1].isEmpty()) {
        event.unset(column);
      } else if (column.type().isNumber()) {
        event.set(column, Long.parseLong(parts[1]));
      } else {
        event.set(column, parts[1]);
      }
    }

    return event;
  }
}
