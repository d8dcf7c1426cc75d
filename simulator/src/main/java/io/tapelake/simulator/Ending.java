package io.tapelake.simulator;

/** Why an order left the book unfilled, with the FIX fields and the OUCH code that say so. */
enum Ending {
  OWNER("", 'U'),
  REMAINDER("", 'I'),
  EXPIRY("", 'T'),
  DISCONNECT("378=7|58=Cancel on disconnect|", 'Z'),
  KILL_SWITCH("378=4|58=Kill switch|", 'S'),
  HALT("378=6|58=Trading halt|", 'H'),
  SELF_MATCH("378=8|58=Self-match prevention|", 'Q');

  final String fix;
  final char ouch;

  Ending(String fix, char ouch) {
    this.fix = fix;
    this.ouch = ouch;
  }
}
