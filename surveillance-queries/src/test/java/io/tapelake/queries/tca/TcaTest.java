package io.tapelake.queries.tca;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.DayLake;
import io.tapelake.queries.day.Script;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Days written by hand, which go from ITCH and FIX bytes through the tables to the report. */
class TcaTest {
  private static final LocalDate DATE = LocalDate.of(2026, 1, 13);
  private static final String BUY = "54=1|40=2|44=41|1=ACC|15=USD|";

  private static DayLake lake;
  private static List<Map<String, String>> orders;

  @BeforeAll
  static void load(@TempDir Path folder) throws IOException {
    lake = new DayLake(folder);
    lake.loadInstruments("symbol,currency,multiplier,price_scale\nESH6,USD,50,0.01\n");
    lake.load(
        Script.together(workedExample(DATE), thinBook(), amended(), foreign(), future(), family()));
    orders = report(Pins.current(lake.lake()), DATE, TcaReport.By.ORDER);
  }

  @AfterAll
  static void close() throws IOException {
    lake.close();
  }

  /**
   * Buy 1,000: decided at 40.00, arrived at 40.04, 700 filled at 40.05, ended at 40.08, fees 17.
   */
  private static Script workedExample(LocalDate date) {
    Script day = new Script(date, "O'NEIL");
    String order = BUY + "38=1000|11=W|37=1|100=XNAS|453=1|448==1+1|447=D|452=12|2376=22|";
    return day.quote("09:59:00", "39.99", "40.01")
        .quote("10:00:30", "40.03", "40.05")
        .report(
            "10:01:00", order + "150=0|39=0|151=1000|768=1|769=" + day.stamp("10:00:00") + "|770=4")
        .trade("10:01:30", 300, "40.15", 1)
        .trade("10:02:00", 700, "40.05", 2)
        .quote("10:02:00", "40.05", "40.07")
        .report(
            "10:02:00.003",
            order + "150=F|39=1|17=F|32=700|31=40.05|880=2|851=2|14=700|151=300|12=17|13=3")
        .quote("10:02:30", "40.07", "40.09")
        .report("10:03:00", order + "150=4|39=4|14=700|151=0")
        .quote("10:03:00", "40.09", "40.11");
  }

  @Test
  void theWorkedExampleCosts76Or19BasisPoints() {
    assertThat(values("W", "decision_price decision_source arrival_price average_price end_price"))
        .isEqualTo("40 RECEIPT 40.04 40.05 40.08");
    assertThat(values("W", "delay_cost execution_cost opportunity_cost explicit_cost"))
        .isEqualTo("28 7 24 17");
    assertThat(values("W", "symbol algo_id shortfall shortfall_bps flags"))
        .isEqualTo("O'NEIL =1+1 76 19 []");
  }

  @Test
  void aFillIsJudgedByTheBookBeforeItsMatchAndNotBeforeItsReport() {
    // 2 x 0.01, 2 x -0.05 and 2 x 0.06 over 40.04; then 0.01, 0.03 and 0.05 over 40.05.
    assertThat(values("W", "effective_spread_bps realised_spread_bps price_impact_bps"))
        .isEqualTo("4.995005 -24.975025 29.97003");
    assertThat(values("W", "markout_100ms_bps markout_5s_bps markout_1m_bps markout_5m_bps"))
        .isEqualTo("2.496879 2.496879 12.484395 12.484395");
    assertThat(values("W", "vwap vwap_slippage_bps arrival_slippage_bps participation fill_rate"))
        .isEqualTo("40.08 -7.48503 2.497502 0.7 0.7");
  }

  private static Script thinBook() {
    Script day = new Script(DATE, "THIN");
    day.quote("10:00:00", "10.00", null).quote("11:00:00", "10.05", "10.01");
    day.quote("12:00:00", "10.00", "10.02");
    for (String id : List.of("10:30:00", "11:30:00", "15:59:30")) {
      String order = "54=2|38=100|40=1|15=USD|11=" + id + "|37=" + id + "|";
      day.report(id, order + "150=0|39=0").report(id, order + "150=F|39=2|32=100|31=10|151=0");
    }

    return day.report("15:59:40", BUY + "38=100|11=OPEN|37=9|150=0|39=0");
  }

  @Test
  void aOneSidedOrCrossedBookAndAHorizonPastTheCloseGiveNoValue() {
    String measures =
        "arrival_slippage_bps shortfall effective_spread_bps markout_5s_bps markout_1m_bps";

    assertThat(values("10:30:00", measures)).isEqualTo("- - - - -");
    assertThat(values("11:30:00", measures)).isEqualTo("- - - - -");
    assertThat(values("15:59:30", measures)).isEqualTo("9.99001 1 19.98002 -10 -");
    assertThat(values("OPEN", "flags decision_source end_price shortfall"))
        .isEqualTo("[OPEN] ARRIVAL 10.01 0");
  }

  private static Script amended() {
    String order = BUY + "38=300|11=A|37=2|100=XNAS|";
    return new Script(DATE, "AMEND")
        .quote("09:30:00", "19.99", "20.01")
        .report("10:00:00", order + "150=0|39=0")
        .trade("10:00:01", 100, "20.01", 11)
        .trade("10:00:02", 100, "25.00", 12)
        .breakTrade("10:00:03", 12)
        .report("10:00:01", order + "150=F|39=1|17=A1|32=100|31=20.01|151=200|12=0.01|13=1")
        .report("10:00:02", order + "150=F|39=1|17=A2|32=100|31=25|151=100|12=9|13=3")
        .report("10:00:03", order + "150=F|39=2|17=A3|32=100|31=20.01|151=0|12=5|13=3|479=EUR")
        .report("10:00:04", order + "150=H|39=1|19=A2|32=100|31=25")
        .report("10:00:05", order + "150=G|39=1|19=A1|32=100|31=20.03|136=2|137=2|137=0.5");
  }

  @Test
  void bustsAndBrokenTradesAreDroppedAndCorrectionsApplied() {
    assertThat(values("A", "fills filled_quantity average_price vwap fees flags"))
        .isEqualTo("2 200 20.02 20.01 2.5 [FEES_LEFT_OUT]");
  }

  private static Script foreign() {
    Script day = new Script(DATE, "BA").quote("09:30:00", "199", "201");
    Map.of("GBP", "15=GBP|100=XLON|", "NONE", "100=XLON|", "HOME", "100=XNAS|")
        .forEach(
            (id, where) -> {
              String order = "54=1|38=10|40=1|11=X" + id + "|37=X" + id + "|" + where;
              day.report("10:00:00", order + "150=0|39=0");
              day.report("10:00:01", order + "150=F|39=2|32=10|31=202|151=0");
            });
    return day;
  }

  @Test
  void currenciesAreNeverMixed() {
    assertThat(values("XGBP", "currency arrival_price flags")).isEqualTo("GBP - [NO_MARKET_DATA]");
    assertThat(values("XNONE", "currency arrival_price flags")).isEqualTo("- - [NO_MARKET_DATA]");
    assertThat(values("XHOME", "currency arrival_price flags"))
        .isEqualTo("USD 200 [CURRENCY_ASSUMED]");
    assertThat(report(Pins.current(lake.lake()), DATE, TcaReport.By.VENUE))
        .filteredOn(row -> row.get("venue").equals("XLON"))
        .map(row -> values(row, "currency symbol notional"))
        .containsExactly("- BA 2020", "GBP - 2020");
  }

  private static Script future() {
    return new Script(DATE, "ESH6")
        .report("10:00:00", "54=2|38=2|40=1|11=FUT|37=3|150=F|39=2|32=2|31=478025|14=2|151=0");
  }

  @Test
  void amountsFollowTheInstrumentsScaleAndMultiplier() {
    assertThat(values("FUT", "currency notional ts flags"))
        .isEqualTo("USD 478025 - [NO_MARKET_DATA, START_NOT_SEEN]");
  }

  private static Script family() {
    String parent = BUY + "38=500|11=P|37=P|";
    String first = BUY + "38=200|11=C1|37=C1|526=P|100=XNAS|";
    String second = BUY + "38=100|37=C2|526=P|100=XBOS|";
    return new Script(DATE, "KIN")
        .quote("09:30:00", "29.99", "30.01")
        .report("10:00:00", parent + "150=0|39=0")
        .report("10:00:00", "54=1|38=50|40=1|1=HOUSE|15=USD|11=HEDGE|37=H|526=P|150=0|39=0")
        .report("10:00:01", first + "150=0|39=0")
        .report("10:00:02", first + "150=F|39=2|32=200|31=30.01|151=0|851=1")
        .report("10:00:02", parent + "150=F|39=1|32=200|31=30.01|151=300")
        .report("10:00:03", second + "11=C2|150=0|39=0")
        .report("10:00:04", second + "11=C3|41=C2|150=5|39=0|151=100")
        .report("10:00:06", second + "11=C4|41=C3|150=4|39=4|151=0")
        .report("10:00:07", parent + "150=3|39=3|151=0");
  }

  @Test
  void aParentTakesItsChildrensFillsOnceAndNotAnotherAccountsHedge() {
    assertThat(values("P", "quantity filled_quantity fills passive_rate flags"))
        .isEqualTo("500 200 1 1 [PARENT_FILLS_LEFT_OUT]");
    assertThat(
            values(
                "P",
                "child_orders child_size child_fill_rate child_cancel_rate child_replaces child_life_ms"))
        .isEqualTo("2 150 0.666667 0.5 1 2000");
    assertThat(values("HEDGE", "quantity child_orders")).isEqualTo("50 1");
    assertThat(
            lake.tca(
                Pins.current(lake.lake()),
                new TcaReport.Request(DATE, TcaReport.By.VENUE, "KIN", "C3")))
        .map(row -> values(row, "venue child_orders filled_quantity"))
        .containsExactly("XBOS 1 0", "XNAS 1 200");
  }

  @Test
  void aPastCommitGivesWhatWasKnownThenEvenOnceItHasExpired() throws IOException {
    LocalDate date = DATE.plusDays(7);
    List<DayLake.Row> rows =
        workedExample(date)
            .report("15:00:00", BUY + "38=1000|11=W|37=1|150=H|39=4|19=F|32=700|31=40.05")
            .rows();
    lake.load(rows.subList(0, rows.size() - 1));
    String then = Pins.current(lake.lake()).toString();
    lake.load(rows.subList(rows.size() - 1, rows.size()));
    lake.loadInstruments("symbol,multiplier,valid_from\nO'NEIL,10," + date + "\n");
    lake.expire("orders", "executions", "market_data", "reference_instruments");

    assertThat(report(Pins.parse(lake.lake(), then), date, TcaReport.By.ALGO))
        .map(row -> values(row, "algo_id filled_quantity shortfall shortfall_bps"))
        .containsExactly("=1+1 700 76 19");
    assertThat(report(Pins.current(lake.lake()), date, TcaReport.By.ALGO))
        .map(row -> values(row, "algo_id filled_quantity shortfall shortfall_bps"))
        .containsExactly("=1+1 0 800 20");
  }

  @Test
  void anOrderIsNotSeenToEndBeforeExecutionsHasItsFill() {
    LocalDate date = DATE.plusDays(1);
    List<DayLake.Row> rows = workedExample(date).rows();
    int fill = rows.size() - 2;
    lake.load(rows.subList(0, fill));
    lake.archive(rows.subList(fill, rows.size()));
    List<Map<String, String>> behind = report(Pins.current(lake.lake()), date, TcaReport.By.ORDER);
    lake.load(List.of());

    assertThat(behind).map(row -> values(row, "fills flags")).containsExactly("0 [OPEN]");
  }

  @Test
  void aQuoteIsNotCarriedPastTheEndOfItsFeed() {
    LocalDate date = DATE.plusDays(2);
    lake.load(
        workedExample(date).rows().stream()
            .filter(row -> !"END_OF_MESSAGES".equals(row.event().string(Column.STATUS)))
            .toList());

    assertThat(report(Pins.current(lake.lake()), date, TcaReport.By.ORDER))
        .map(row -> values(row, "markout_1m_bps markout_5m_bps flags"))
        .containsExactly("12.484395 - [MARKET_DATA_ENDS]");
  }

  @Test
  void aGapInTheFeedIsFlagged() {
    LocalDate date = DATE.plusDays(3);
    List<DayLake.Row> rows = workedExample(date).rows();
    rows.remove(7);
    lake.load(rows);

    assertThat(report(Pins.current(lake.lake()), date, TcaReport.By.ORDER))
        .map(row -> values(row, "vwap flags"))
        .containsExactly("40.05 [INCOMPLETE_BOOK]");
  }

  private static List<Map<String, String>> report(Pins pins, LocalDate date, TcaReport.By by) {
    return lake.tca(pins, new TcaReport.Request(date, by, null, null));
  }

  private static String values(String clientOrderId, String columns) {
    return orders.stream()
        .filter(row -> row.get("client_order_id").equals(clientOrderId))
        .map(row -> values(row, columns))
        .collect(Collectors.joining("; "));
  }

  private static String values(Map<String, String> row, String columns) {
    return Stream.of(columns.split(" "))
        .map(name -> row.get(name).isEmpty() ? "-" : row.get(name))
        .collect(Collectors.joining(" "));
  }
}
