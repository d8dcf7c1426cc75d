package io.tapelake.simulator;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** The surveillance rules. */
enum Rule {
  SPOOFING,
  LAYERING,
  WASH_TRADE,
  PREARRANGED_TRADE,
  MARKING_THE_CLOSE,
  QUOTE_STUFFING,
  MOMENTUM_IGNITION,
  FRONT_RUNNING,
  CANCEL_BURST,
  ORDER_TO_TRADE;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  Scenario abuse(String variant, Consumer<Play> script) {
    return scenario(Episode.Kind.ABUSE, variant, script);
  }

  Scenario twin(String variant, Consumer<Play> script) {
    return scenario(Episode.Kind.TWIN, variant, script);
  }

  private Scenario scenario(Episode.Kind kind, String variant, Consumer<Play> script) {
    return new Scenario(
        this, kind, variant, script, Scenario.Slot.DAY, 3, List.of(Scenario.Role.TRADER));
  }
}
