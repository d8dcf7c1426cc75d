package io.tapelake.detection;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** An engine and all that it has given. */
final class Run implements Engine.Listener {
  /** An account such as HOUSE.2 has the owner HOUSE, and the type that it starts with. */
  static final Reference REFERENCE =
      new Reference() {
        @Override
        public Account account(String account, LocalDate date) {
          for (AccountType type : AccountType.values()) {
            if (account.startsWith(type.name())) {
              return new Account(account.replaceAll("\\..*", ""), type, null);
            }
          }

          return null;
        }

        @Override
        public Instrument instrument(String symbol, LocalDate date) {
          BigDecimal multiplier = BigDecimal.valueOf(symbol.equals("FUTURE") ? 50 : 1);
          return new Instrument(new BigDecimal("0.01"), multiplier, null, "USD");
        }

        @Override
        public OptionalLong closeNs(String symbol, String venue, LocalDate date) {
          return OptionalLong.of(date.toEpochDay() * Times.DAY + Script.CLOSE_NS % Times.DAY);
        }
      };

  final List<Alert> alerts = new ArrayList<>();
  final List<Measure> measures = new ArrayList<>();
  Engine engine;
  private final Thresholds thresholds;

  Run(String thresholds) {
    this.thresholds = Thresholds.parse(thresholds, "a test");
    this.engine = new Engine(this.thresholds, REFERENCE, Alert.Source.REPLAY, this);
  }

  /** Plays a script to its end, and checks that nothing but positions and GTC orders is left. */
  static List<Alert> alerts(Script script) {
    Run run = new Run("").play(script.rows).finish();
    Engine.Size size = run.engine.size();
    assertThat(size.windowItems() + size.fills() + size.orders() + size.bookOrders()).isZero();
    return run.alerts;
  }

  static List<Rule> rules(Script script) {
    return alerts(script).stream().filter(a -> a.version() == 1).map(Alert::rule).toList();
  }

  Run play(List<Script.Row> rows) {
    rows.forEach(row -> engine.accept(row.event(), row.channel()));
    return this;
  }

  Run finish() {
    engine.advance(Long.MAX_VALUE);
    return this;
  }

  void restart() {
    byte[] snapshot = engine.snapshot();
    engine = new Engine(thresholds, REFERENCE, Alert.Source.REPLAY, this);
    engine.restore(snapshot);
  }

  Measure lastMeasure() {
    return measures.get(measures.size() - 1);
  }

  @Override
  public void alert(Alert alert) {
    alerts.add(alert);
  }

  @Override
  public void measure(Measure measure) {
    measures.add(measure);
  }
}
