package io.tapelake.detection;

import static io.tapelake.detection.Side.BUY;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Script.Ticket;
import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules that count messages, each with abuse and its benign twin. */
class MessageRulesTest {
  private final Script script = Script.withBackground();

  @Test
  void floodOfFleetingOrdersIsOneAlertWithBoundedEvents() {
    flood(1_500, "A");
    List<Alert> alerts =
        Run.alerts(script).stream().filter(alert -> alert.rule() == Rule.QUOTE_STUFFING).toList();
    assertThat(alerts).extracting(Alert::version).containsExactly(1, 2, 3);
    assertThat(alerts.get(2).events()).hasSize(Alert.MAX_EVENTS);
    assertThat(alerts.get(2).eventsOmitted()).isGreaterThan(1_000);
  }

  @Test
  void everyoneRequotingAtOnceIsNot() {
    flood(400, "A", "B", "C");
    assertThat(Run.rules(script)).doesNotContain(Rule.QUOTE_STUFFING, Rule.CANCEL_BURST);
  }

  @Test
  void massOfRestingOrdersPulledIsACancelBurst() {
    rest("A").forEach(order -> order.after(5).cancel());
    assertThat(Run.rules(script)).containsExactly(Rule.CANCEL_BURST);
  }

  @Test
  void disconnectKillSwitchExpiryAndRequotingAreNot() {
    rest("A").forEach(order -> order.cancel().set(Column.CANCEL_REASON, "SYSTEM_FAILURE"));
    rest("B").forEach(order -> order.cancel().set(Column.TEXT, "Kill switch"));
    rest("C").forEach(order -> order.report("EXPIRE"));
    for (Ticket order : rest("D")) {
      order.cancel();
      script.order("D", BUY, 100, 9_000).enter();
    }

    assertThat(Run.rules(script)).doesNotContain(Rule.CANCEL_BURST);
  }

  @Test
  void haltIsNot() {
    List<Ticket> orders = rest("A");
    script.feed("TRADING_ACTION", 0, BUY, 0, 0).set(Column.STATUS, "HALTED");
    orders.forEach(Ticket::cancel);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void everyonePullingAtOnceIsNot() {
    List<Ticket> orders = rest("A");
    orders.addAll(rest("B"));
    orders.forEach(Ticket::cancel);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void orderToTradeCountsAReplaceTwice() {
    requote("CLIENT", 1);
    Alert alert = Run.alerts(script).get(0);
    assertThat(alert.rule()).isEqualTo(Rule.ORDER_TO_TRADE);
    assertThat(alert.measurements())
        .filteredOn(each -> each.name().equals("by_number"))
        .extracting(Alert.Measurement::value)
        .containsExactly(1 + 2 * 600 + 1 + 1 - 1.0);
  }

  @Test
  void enoughTransactionsKeepItLow() {
    requote("CLIENT", 50);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void theVenuesOwnRepricingDoesNotCount() {
    requote("VENUE", 1);
    assertThat(Run.rules(script)).isEmpty();
  }

  private void requote(String initiator, int trades) {
    Ticket order = script.order("A", BUY, 100, 9_990).enter();
    for (int i = 0; i < 600; i++) {
      order.after(500).move(9_990 + i % 2);
      script.last().set(Column.INITIATOR, initiator);
    }

    order.cancel();
    for (int i = 0; i < trades; i++) {
      script.take("A", BUY, 100, 10_000).after(1_000);
    }
  }

  private List<Ticket> rest(String account) {
    List<Ticket> orders = new ArrayList<>();
    for (int i = 0; i < 80; i++) {
      orders.add(script.order(account, BUY, 100, 9_990 - i).enter().after(100));
    }

    script.after(10_000);
    return orders;
  }

  private void flood(int orders, String... accounts) {
    for (int i = 0; i < orders; i++) {
      for (String account : accounts) {
        script.order(account, BUY, 100, 9_990).enter().cancel();
      }

      script.after(2);
    }
  }
}
