package io.tapelake.simulator;

/** One side of a match. */
record Fill(Order order, int shares, int price, long match, Liquidity liquidity) {
  /** With FIX's and OUCH's codes. */
  enum Liquidity {
    ADDED('1', 'A'),
    REMOVED('2', 'R'),
    OPENING('4', 'O'),
    CLOSING('4', 'C');

    final char fix;
    final char ouch;

    Liquidity(char fix, char ouch) {
      this.fix = fix;
      this.ouch = ouch;
    }
  }
}
