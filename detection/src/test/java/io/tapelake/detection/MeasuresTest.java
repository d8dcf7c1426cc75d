package io.tapelake.detection;

import static io.tapelake.detection.Side.BUY;
import static io.tapelake.detection.Side.SELL;
import static io.tapelake.events.Decimals.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Script.Row;
import io.tapelake.detection.Script.Ticket;
import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeasuresTest {
  private final Script script = new Script("FUTURE");

  @Test
  void vwapPositionAndExposure() {
    script.take("A", BUY, 100, 1_000);
    script.take("A", BUY, 300, 1_100);
    script.take("A", SELL, 150, 1_200);
    script.order("A", BUY, 50, 900).enter();
    Measure measure = last();
    assertThat(measure.position()).isEqualTo(250 * ONE);
    assertThat(measure.buyVwap()).isEqualByComparingTo("10.75");
    assertThat(measure.sellVwap()).isEqualByComparingTo("12");
    assertThat(measure.vwap()).isEqualByComparingTo("11.09090909");
    assertThat(measure.exposure()).isEqualByComparingTo("150000");
    assertThat(measure.worstExposure()).isEqualByComparingTo("180000");
  }

  @Test
  void correctionsAndBustsUndo() {
    script.take("A", BUY, 100, 1_000);
    Ticket wrong = script.take("A", BUY, 300, 1_100).after(5_000);
    Event correction = wrong.amend("CORRECTION").set(Column.LAST_QUANTITY, 100 * ONE);
    assertThat(last().vwap()).isEqualByComparingTo("10.5");
    wrong.after(5_000).amend("BUST").set(Column.REF_EXEC_ID, correction.string(Column.EXEC_ID));
    assertThat(last().vwap()).isEqualByComparingTo("10");
    assertThat(last().position()).isEqualTo(100 * ONE);
  }

  @Test
  void nextDaysBustChangesThePositionButNotTheAverage() {
    Ticket old = script.take("A", BUY, 300, 1_100).after(24 * 3_600_000);
    script.take("A", BUY, 100, 1_000);
    old.amend("BUST");
    assertThat(last().position()).isEqualTo(100 * ONE);
    assertThat(last().vwap()).isEqualByComparingTo("10");
  }

  @Test
  void anAccountThatTwoDesksTradeBelongsToNeither() {
    script.order("A", BUY, 7, 1_000).with(Column.DESK, "CASH").enter().fill(7);
    assertThat(last().desk()).isEqualTo("CASH");
    script.order("A", BUY, 7, 1_000).with(Column.DESK, "SWAPS").enter().fill(7);
    script.order("A", BUY, 7, 1_000).with(Column.DESK, "CASH").enter().fill(7);
    assertThat(last().position()).isEqualTo(21 * ONE);
    assertThat(last().desk()).isNull();
  }

  @Test
  void currenciesAreNeverAdded() {
    script.take("A", BUY, 100, 1_000);
    script.order("A", BUY, 7, 85_000).with(Column.CURRENCY, "GBp").enter().fill(7);
    assertThat(last().currency()).isEqualTo("GBp");
    assertThat(last().position()).isEqualTo(7 * ONE);
    assertThat(last().vwap()).isEqualByComparingTo("850");
  }

  @Test
  void aSessionAndItsDropCopyCountOnceHoweverLateTheCopy() {
    Ticket order = script.order("A", BUY, 500, 1_000).enter().after(5).move(1_001).after(5);
    order.fill(100).fill(100).after(5).amend("BUST");
    List<Row> copies = script.rows.stream().map(MeasuresTest::copy).toList();
    List<Row> together = new ArrayList<>(script.rows);
    together.addAll(copies);
    together.sort((a, b) -> EventOrder.compare(a.event(), a.channel(), b.event(), b.channel()));
    Run lagging = new Run("").play(script.rows);
    lagging.engine.advance(script.nowNs() + 30 * Times.SECOND);
    for (Run run : List.of(new Run("").play(together), lagging.play(copies))) {
      assertThat(run.lastMeasure().position()).isEqualTo(100 * ONE);
      assertThat(run.lastMeasure().openBuy()).isEqualTo(300 * ONE);
      assertThat(run.engine.size().orders()).isEqualTo(1);
    }
  }

  @Test
  void anOuchFillMovesToTheAccountThatItsDropCopyNames() {
    script.take("A", BUY, 100, 1_000);
    Row ouch = copy(script.rows.get(1));
    ouch.event().unset(Column.ACCOUNT).set(Column.PROTOCOL, "OUCH.5.0").set(Column.EXEC_ID, "1/x");
    Run run = new Run("").play(List.of(script.rows.get(0), ouch, script.rows.get(1))).finish();
    assertThat(run.lastMeasure().account()).isEqualTo("A");
    assertThat(run.lastMeasure().position()).isEqualTo(100 * ONE);
    assertThat(run.engine.size().positions()).isEqualTo(1);
  }

  @Test
  void lateRowsCountButLeaveNothingBehind() {
    script.order("A", BUY, 500, 1_000).enter().after(5).fill(100).after(5).cancel();
    List<Row> rows = script.rows;
    Run run = new Run("").play(List.of(rows.get(2), rows.get(1), rows.get(0)));
    assertThat(run.engine.lateEvents()).isEqualTo(2);
    assertThat(run.lastMeasure().position()).isEqualTo(100 * ONE);
    assertThat(run.lastMeasure().openBuy()).isZero();
  }

  @Test
  void aReplayThatIsGivenWhatWasCarriedAgreesWithALongRun() {
    script.take("A", BUY, 100, 1_000);
    script.order("A", BUY, 900, 900).enter();
    Ticket kept = script.order("A", SELL, 500, 1_200).with(Column.TIME_IN_FORCE, "GTC").enter();
    int firstDay = script.rows.size();
    script.after(24 * 3_600_000).take("A", BUY, 10, 1_100);
    kept.fill(200);

    Run replay = new Run("");
    replay.engine.carryPosition("A", "FUTURE", "USD", 100 * ONE);
    replay.engine.carryOrder(script.rows.get(firstDay - 1).event());
    replay.play(script.rows.subList(firstDay, script.rows.size()));
    assertThat(new Run("").play(script.rows).measures)
        .endsWith(replay.measures.toArray(Measure[]::new));
    assertThat(List.of(last().position(), last().openBuy(), last().openSell()))
        .containsExactly(-90 * ONE, 0L, 300 * ONE);
  }

  @Test
  void reportsHoldWhatCopiesReads() {
    List<Column> held = new ArrayList<>(Report.TEXTS);
    held.addAll(Report.NUMBERS);
    assertThat(held).containsAll(Copies.COLUMNS);
  }

  private Measure last() {
    return new Run("").play(script.rows).lastMeasure();
  }

  private static Row copy(Row row) {
    Event event = row.event().copy().set(Column.SENDER, "BROKER");
    return new Row(event.set(Column.ORDER_ID, "copy/" + event.string(Column.ORDER_ID)), "B>FIRM");
  }
}
