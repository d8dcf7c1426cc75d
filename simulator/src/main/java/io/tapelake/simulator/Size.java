package io.tapelake.simulator;

import io.tapelake.events.TapelakeException;

/**
 * How large a simulated day is.
 *
 * @param symbols from 1 to 65,535, which is as many as ITCH can number
 * @param events about how many ITCH messages the two venues send. A day has more if its directory,
 *     auctions and episodes need them
 * @param episodes how many abusive episodes, and how many twins, to plant for each rule. With 0,
 *     the named cases are left out too
 */
public record Size(int symbols, long events, int episodes) {
  /** The evaluation day. */
  public static final Size DEFAULT = new Size(40, 300_000, 6);

  private static final int MAX_SYMBOLS = 0xFFFF;
  private static final long MAX_EVENTS = 1_000_000_000;
  private static final int MAX_EPISODES = 100;

  /** Refuses what is out of range. */
  public Size {
    check(symbols, 1, MAX_SYMBOLS, "symbols");
    check(events, 1, MAX_EVENTS, "events");
    check(episodes, 0, MAX_EPISODES, "episodes a rule");
  }

  private static void check(long value, long least, long most, String what) {
    if (value < least || value > most) {
      throw new TapelakeException(
          "Cannot simulate " + value + " " + what + ": give " + least + " to " + most);
    }
  }
}
