package io.tapelake.queries.tca;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.day.DayLake;
import io.tapelake.queries.day.SimulatedDay;
import io.tapelake.simulator.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedTcaTest {
  private static final List<String> OF_FILLS =
      List.of(
          "filled_quantity",
          "arrival_slippage_bps",
          "vwap_slippage_bps",
          "effective_spread_bps",
          "realised_spread_bps",
          "price_impact_bps",
          "markout_100ms_bps",
          "markout_1s_bps",
          "markout_5s_bps",
          "markout_1m_bps",
          "markout_5m_bps",
          "child_orders",
          "child_replaces",
          "child_size",
          "child_cancel_rate");
  private static final List<String> OF_PARENTS =
      List.of("fill_rate", "participation", "shortfall", "opportunity_cost", "shortfall_bps");

  /**
   * The product also reads the OUCH copies of a quarter of the orders, and must count them once.
   */
  @Test
  void everyOrderVenueAndAlgorithmMatchesAnIndependentCalculation(@TempDir Path folder)
      throws IOException {
    SimulatedDay day =
        SimulatedDay.of(
            Long.getLong("seed", 1),
            new Size(
                Integer.getInteger("symbols", 4),
                Long.getLong("events", 30_000),
                Integer.getInteger("episodes", 0)));
    Reckoning expected =
        new Reckoning(
            SimulatedDay.DATE, day.files().get(0), day.files().get(1), day.files().get(2));
    try (DayLake lake = new DayLake(folder)) {
      lake.load(day.rows());
      List<Map<String, String>> orders =
          compare(lake, expected, TcaReport.By.ORDER, "client_order_id");
      compare(lake, expected, TcaReport.By.VENUE, "venue");
      compare(lake, expected, TcaReport.By.ALGO, "algo_id");

      assertThat(orders).hasSizeGreaterThan(500);
      assertThat(orders).anyMatch(row -> Integer.parseInt(row.get("child_orders")) > 5);
      assertThat(orders)
          .filteredOn(row -> !row.get("markout_5m_bps").isEmpty())
          .hasSizeGreaterThan(50);
    }
  }

  private static List<Map<String, String>> compare(
      DayLake lake, Reckoning expected, TcaReport.By by, String key) {
    String report = by.name().toLowerCase(Locale.ROOT);
    List<Map<String, String>> rows =
        lake.tca(
            Pins.current(lake.lake()), new TcaReport.Request(SimulatedDay.DATE, by, null, null));
    assertThat(rows.stream().map(row -> row.get(key)).sorted().toList())
        .isEqualTo(expected.rows(report).stream().sorted().toList());

    List<String> measures = new ArrayList<>(OF_FILLS);
    measures.addAll(by == TcaReport.By.VENUE ? List.of() : OF_PARENTS);
    List<String> differences = new ArrayList<>();
    for (Map<String, String> row : rows) {
      for (String measure : measures) {
        Double value = expected.value(report, row.get(key), measure);
        String actual = row.get(measure);
        if ((value == null || actual.isEmpty())
            ? value != null || !actual.isEmpty()
            : Math.abs(value - Double.parseDouble(actual)) > 1e-5) {
          differences.add("%s of %s is %s, not %s".formatted(measure, row.get(key), actual, value));
        }
      }
    }

    assertThat(differences).isEmpty();
    return rows;
  }
}
