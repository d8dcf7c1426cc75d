package io.tapelake.detection;

import org.jspecify.annotations.Nullable;

/** The side of a book. A short sale is a sale. */
public enum Side {
  BUY,
  SELL;

  /** The side that a value of the {@code side} column trades on, or null if it names neither. */
  public static @Nullable Side of(@Nullable String code) {
    if (code == null) {
      return null;
    }

    if (code.startsWith("BUY")) {
      return BUY;
    }

    return code.startsWith("SELL") ? SELL : null;
  }

  public Side opposite() {
    return this == BUY ? SELL : BUY;
  }

  /** 1 to buy and -1 to sell. */
  public int sign() {
    return this == BUY ? 1 : -1;
  }

  String word() {
    return this == BUY ? "buy" : "sell";
  }

  String pastTense() {
    return this == BUY ? "bought" : "sold";
  }
}
