package io.tapelake.detection;

import java.util.Locale;

/** The patterns that raise alerts. A rule's version rises whenever its logic changes. */
public enum Rule {
  SPOOFING(1),
  LAYERING(1),
  WASH_TRADE(1),
  PREARRANGED_TRADE(1),
  MARKING_THE_CLOSE(1),
  QUOTE_STUFFING(1),
  MOMENTUM_IGNITION(1),
  FRONT_RUNNING(1),
  CANCEL_BURST(1),
  ORDER_TO_TRADE(1);

  private final int version;

  Rule(int version) {
    this.version = version;
  }

  /** The value of the {@code rule} column, such as {@code wash_trade}. */
  public String ruleName() {
    return name().toLowerCase(Locale.ROOT);
  }

  public int version() {
    return version;
  }
}
