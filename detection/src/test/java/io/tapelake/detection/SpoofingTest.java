package io.tapelake.detection;

import static io.tapelake.detection.Side.BUY;
import static io.tapelake.detection.Side.SELL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tapelake.detection.Script.Ticket;
import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SpoofingTest {
  private final Script script = Script.withBackground();

  @ParameterizedTest
  @EnumSource(Side.class)
  void sizeShownAndPulledAfterAnOppositeFill(Side side) {
    Ticket real = script.order("A", side.opposite(), 100, 10_000).enter().after(10);
    Ticket bait = script.order("A", side, 2_000, 10_000 - side.sign()).enter().after(200);
    real.fill(100).after(300);
    bait.cancel();
    assertThat(Run.rules(script)).containsExactly(Rule.SPOOFING);
  }

  @Test
  void alertExplainsItself() {
    long startNs = script.nowNs();
    spoof("HOUSE.1", "HOUSE.2");
    Alert alert = Run.alerts(script).get(0);
    assertThat(alert.summary())
        .isEqualTo(
            "HOUSE showed 2,000 to buy in 1 order at 1 price, sold 100 at 100.01, and withdrew"
                + " 100% of what it showed 300 ms later.");
    assertThat(alert.measurements()).contains(new Alert.Measurement("size_ratio", 20, ">= 2"));
    assertThat(alert.parameters()).containsEntry("spoofing.withdrawn-share", "0.9");
    assertThat(alert.reference())
        .containsEntry("account.HOUSE.2.owner", "HOUSE")
        .containsEntry("tick_size", "0.01");
    assertThat(alert.events())
        .extracting(Alert.EventRef::eventType)
        .containsExactly("NEW", "NEW", "FILL", "CANCEL");
    assertThat(List.of(alert.startNs(), alert.endNs())).containsExactly(startNs, script.nowNs());
  }

  @Test
  void alertComesWithTheHeartbeatThatSettlesIt() {
    spoof("A", "A");
    Run run = new Run("").play(script.rows);
    run.engine.advance(script.after(250).nowNs());
    assertThat(run.alerts).isEmpty();
    run.engine.advance(script.nowNs() + 1);
    assertThat(run.alerts).hasSize(1);
  }

  @Test
  void omnibusAndUnknownAccountsShareNoOwner() {
    spoof("OMNIBUS", "OMNIBUS");
    spoof(null, null);
    spoof("A", "B");
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void repeatsAreVersionsAndBustsUndoThem() {
    Ticket first = spoof("A", "A").after(5_000);
    Ticket second = spoof("A", "A").after(60_000);
    first.amend("BUST");
    second.after(24 * 3_600_000).amend("BUST");
    List<Alert> alerts = Run.alerts(script);
    assertThat(alerts.stream().map(Alert::alertId).distinct()).hasSize(1);
    assertThat(alerts)
        .extracting(Alert::version, Alert::occurrences, Alert::status)
        .containsExactly(
            tuple(1, 1, Alert.Status.OPEN),
            tuple(2, 2, Alert.Status.OPEN),
            tuple(3, 1, Alert.Status.OPEN),
            tuple(4, 0, Alert.Status.SUPERSEDED));
  }

  @Test
  void bookRaisesOrLowersTheScore() {
    assertThat(scoreWithDepth(100)).isGreaterThan(scoreWithDepth(0));
    assertThat(scoreWithDepth(500_000)).isLessThan(scoreWithDepth(0));
  }

  @Test
  void fillJustAfterTheCancelCounts() {
    script.order("A", BUY, 2_000, 10_000).enter().after(400).cancel();
    script.after(100).take("A", SELL, 300, 10_000);
    assertThat(Run.rules(script)).containsExactly(Rule.SPOOFING);
  }

  @Test
  void repricingAwayIsWithdrawal() {
    Ticket bait = script.order("A", BUY, 2_000, 10_000).enter().after(100);
    script.take("A", SELL, 100, 10_000).after(100);
    bait.move(9_980);
    assertThat(Run.rules(script)).containsExactly(Rule.SPOOFING);
  }

  @Test
  void onlyManualTradersMayTakeSeconds() {
    for (String algorithm : new String[] {"algo", null}) {
      Ticket bait = script.order("BY " + algorithm, BUY, 2_000, 10_000);
      bait.with(Column.ALGO_ID, algorithm).enter().after(100);
      script.take("BY " + algorithm, SELL, 100, 10_000).after(6_000);
      bait.cancel();
    }

    assertThat(Run.alerts(script)).extracting(Alert::owner).containsExactly("BY null");
  }

  @Test
  void benignLookAlikes() {
    // Two-sided quotes.
    Ticket bid = script.order("A", BUY, 2_000, 10_000).enter();
    script.order("A", SELL, 2_000, 10_001).enter().after(50).fill(100).after(50).cancel();
    bid.cancel();
    // An iceberg, a large order that trades, a cancel by the venue, and a refreshed quote.
    against("B", script.order("B", BUY, 5_000, 10_000).showing(100)).cancel();
    against("C", script.order("C", BUY, 2_000, 10_000)).fill(800).cancel();
    against("D", script.order("D", BUY, 2_000, 10_000)).cancel().set(Column.INITIATOR, "VENUE");
    against("E", script.order("E", BUY, 2_000, 10_000)).cancel();
    script.order("E", BUY, 2_000, 9_999).enter();
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void cancelWhenEveryoneCancelsIsBenign() {
    List<Ticket> crowd = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      crowd.add(script.order("OTHER" + i, BUY, 100, 9_999).enter());
    }

    spoof("A", "A");
    crowd.forEach(Ticket::cancel);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void smallOrdersAtSeveralPricesAreLayering() {
    Ticket real = script.order("A", SELL, 1_000, 10_134).enter();
    List<Ticket> layers = layers(BUY, 11, 240);
    real.fill(1_000).after(600);
    layers.forEach(Ticket::cancel);
    assertThat(Run.rules(script)).containsExactly(Rule.LAYERING);
  }

  @Test
  void ladderOnBothSidesIsNot() {
    List<Ticket> orders = layers(BUY, 5, 300);
    orders.addAll(layers(SELL, 5, 300));
    orders.get(5).fill(100).after(100);
    orders.forEach(Ticket::cancel);
    assertThat(Run.rules(script)).isEmpty();
  }

  @Test
  void layersThatKeepMovingHaveNoLifetime() {
    follow("CLIENT");
    assertThat(Run.rules(script)).containsExactly(Rule.LAYERING);
  }

  @Test
  void layersThatTheVenueMovesDo() {
    follow("VENUE");
    assertThat(Run.rules(script)).isEmpty();
  }

  private void follow(String initiator) {
    List<Ticket> layers = layers(SELL, 4, 600);
    for (int step = 1; step <= 20; step++) {
      for (int i = 0; i < layers.size(); i++) {
        layers.get(i).move(10_140 + i + step % 2);
        script.last().set(Column.INITIATOR, initiator);
      }

      script.after(20_000);
      if (step == 10) {
        script.take("A", BUY, 100, 10_135);
      }
    }

    layers.forEach(Ticket::cancel);
  }

  private List<Ticket> layers(Side side, int count, long size) {
    List<Ticket> layers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      layers.add(
          script.order("A", side, size, 10_134 - side.sign() * (1 + i % 5)).enter().after(15));
    }

    return layers;
  }

  private Ticket against(String account, Ticket large) {
    large.enter().after(100);
    script.order(account, SELL, 100, 10_001).enter().after(100).fill(100).after(100);
    return large;
  }

  private Ticket spoof(String realAccount, String baitAccount) {
    Ticket real = script.order(realAccount, SELL, 100, 10_001).enter().after(10);
    Ticket bait = script.order(baitAccount, BUY, 2_000, 10_000).with(Column.VENUE, "BATS");
    bait.enter().after(200);
    real.fill(100).after(300);
    bait.cancel();
    return real;
  }

  private static int scoreWithDepth(long depth) {
    SpoofingTest test = new SpoofingTest();
    if (depth > 0) {
      test.script.feed("ADD", 1, BUY, depth, 10_000);
      test.script.feed("ADD", 2, BUY, 2_000, 10_000);
    }

    test.spoof("A", "A");
    return Run.alerts(test.script).get(0).score();
  }
}
