package io.tapelake.detection;

import static io.tapelake.detection.Side.BUY;
import static io.tapelake.detection.Side.SELL;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Script.Ticket;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules that look at trades, each with abuse and its benign twin. */
class TradeRulesTest {
  private final Script script = Script.withBackground();

  @Test
  void selfTradeAcrossAccountsIsAWashUntilBusted() {
    meet(order("HOUSE.1", BUY, 100), order("HOUSE.2", SELL, 100), 100).after(9_000).amend("BUST");
    assertThat(Run.rules(script)).containsExactly(Rule.WASH_TRADE);
    assertThat(Run.alerts(script))
        .extracting(Alert::status)
        .containsExactly(Alert.Status.OPEN, Alert.Status.SUPERSEDED);
  }

  @Test
  void aSideThatOuchReportsFirstStillMeetsTheOther() {
    meet(order("HOUSE.1", BUY, 100), order("HOUSE.2", SELL, 100), 100);
    Event ouch = script.last().copy().unset(Column.ACCOUNT).set(Column.PROTOCOL, "OUCH.5.0");
    ouch.set(Column.ORDER_ID, "ouch/1").set(Column.SENDER, "port").set(Column.EXEC_ID, "1/x");
    script.rows.add(script.rows.size() - 2, new Script.Row(ouch, "A.ouch"));
    assertThat(Run.alerts(script)).extracting(Alert::rule).containsExactly(Rule.WASH_TRADE);
  }

  @Test
  void independentDesksOmnibusClientsCrossesAndAuctionsAreNot() {
    meet(
        order("HOUSE.1", BUY, 100).with(Column.DESK, "index"),
        order("HOUSE.2", SELL, 100).with(Column.DESK, "options").with(Column.ALGO_ID, "hedge"),
        100);
    meet(order("OMNIBUS", BUY, 100), order("OMNIBUS", SELL, 100), 100);
    meet(order("A", BUY, 100), order("A", SELL, 100), 100);
    script.last().extra("828", "1");
    order("B", BUY, 100).enter().fill(100, "AUCTION", "X");
    order("B", SELL, 100).enter().fill(100, "AUCTION", "X");
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void roundTripsAtOnePriceAreAWash() {
    roundTrips(0);
    assertThat(Run.rules(script)).containsExactly(Rule.WASH_TRADE);
  }

  @Test
  void roundTripsThatTakeRiskAreNot() {
    roundTrips(4);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void matchingLargeOrdersWithinTwoSecondsArePrearranged() {
    meet(order("A", BUY, 3_700), order("B", SELL, 3_700), 3_700);
    meet(order("B", BUY, 3_700), order("C", SELL, 3_700), 3_700);
    List<Alert> alerts = of(Rule.PREARRANGED_TRADE);
    assertThat(alerts).extracting(Alert::version).containsExactly(1, 2);
    assertThat(alerts.get(1).counterparties()).containsExactly("B", "C");
  }

  @Test
  void exposedOrUsualOrdersAreNot() {
    Ticket exposed = order("A", BUY, 3_700).enter().after(15_000);
    script.match(exposed, order("B", SELL, 3_700).enter(), 3_700);
    meet(order("C", BUY, 100), order("D", SELL, 100), 100);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void liftingThePriceIntoTheCloseIsMarkingEvenIfItEndsFlat() {
    script.take("OTHER1", BUY, 100, 10_000);
    Ticket onClose = order("A", SELL, 5_000).with(Column.TIME_IN_FORCE, "AT_CLOSE").enter();
    script.at(Script.CLOSE_NS).after(-1_500);
    for (int i = 1; i <= 5; i++) {
      script.take("A", BUY, 1_000, 10_000 + i).after(200);
    }

    script.at(Script.CLOSE_NS);
    onClose.fill(5_000, "AUCTION", "X");
    assertThat(Run.rules(script)).containsExactly(Rule.MARKING_THE_CLOSE);
  }

  @Test
  void aScheduleThatFinishesAtTheCloseIsNot() {
    for (int i = 0; i < 170; i++) {
      script.at(Script.CLOSE_NS).after((i - 170) * 20_000L).take("A", BUY, 1_000, 10_000 + 2 * i);
    }

    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void onlyAnAuctionOrderWithdrawnLateIsMarking() {
    Ticket early = order("A", BUY, 9_000).with(Column.TIME_IN_FORCE, "AT_CLOSE").enter();
    Ticket late = order("B", BUY, 9_000).with(Column.TIME_IN_FORCE, "AT_CLOSE").enter();
    early.after(60_000).cancel();
    script.at(Script.CLOSE_NS).after(-3_000);
    late.cancel();
    assertThat(of(Rule.MARKING_THE_CLOSE)).extracting(Alert::owner).containsExactly("B");
  }

  @Test
  void sweepAndProfitableUnwindIsMomentumIgnition() {
    sweep();
    script.take("A", SELL, 1_500, 10_007);
    assertThat(Run.rules(script)).containsExactly(Rule.MOMENTUM_IGNITION);
  }

  @Test
  void sweepThatIsKeptOrStoppedOutIsNot() {
    sweep();
    script.after(120_000);
    sweep();
    script.take("A", SELL, 1_500, 9_995);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void houseAheadOfALargeClientOrderIsFrontRunning() {
    Ticket client = script.order("CLIENT", BUY, 20_000, 10_010).showing(0).enter().after(500);
    script.take("HOUSE", BUY, 1_000, 10_001).after(500);
    client.fill(20_000);
    assertThat(Run.rules(script)).containsExactly(Rule.FRONT_RUNNING);
  }

  @Test
  void workingOrdersRisklessFillsAndOtherClientsAreNot() {
    Ticket working = script.order("HOUSE1", BUY, 1_000, 10_001).enter().after(120_000);
    Ticket client = script.order("CLIENT", BUY, 20_000, 10_010).showing(0).enter().after(500);
    working.fill(1_000);
    order("HOUSE2", BUY, 1_000).with(Column.CAPACITY, "RISKLESS_PRINCIPAL").enter().fill(1_000);
    script.take("CLIENT2", BUY, 900, 10_001).after(500);
    client.fill(20_000);
    assertThat(Run.rules(script)).isEmpty();
  }

  private void sweep() {
    for (int i = 1; i <= 4; i++) {
      script.take("A", BUY, 500, 10_000 + i).after(100);
    }

    script.after(2_000).take("OTHER1", BUY, 100, 10_007).after(3_000);
  }

  private void roundTrips(long gainCents) {
    for (int i = 0; i < 4; i++) {
      script.take("A", BUY, 1_000, 10_000).after(5_000);
      script.take("A", SELL, 1_000, 10_000 + gainCents).after(70_000);
    }
  }

  private Ticket order(String account, Side side, long quantity) {
    return script.order(account, side, quantity, 10_000);
  }

  private Ticket meet(Ticket first, Ticket second, long quantity) {
    first.enter().after(300);
    script.match(first, second.enter(), quantity);
    return first.after(3_000);
  }

  private List<Alert> of(Rule rule) {
    return Run.alerts(script).stream().filter(alert -> alert.rule() == rule).toList();
  }
}
