package io.tapelake.simulator;

import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/**
 * A made-up trading day. The same arguments always give the same bytes, and the ITCH feed and the
 * FIX log share their symbols and opening prices. Output is streamed, so its size is no limit.
 */
public final class SyntheticDay {
  private static final int MAX_SYMBOLS = 0xFFFF;
  private static final Pattern MIC = Pattern.compile("[A-Z0-9]{4}");

  private final long seed;
  private final Listings listings;
  private final long messages;

  /**
   * Describes a day.
   *
   * @param symbols from 1 to 65,535, which is as many as ITCH can number
   * @param messages the size of the ITCH feed: at least 6, and 3 more for each symbol
   */
  public SyntheticDay(long seed, int symbols, long messages) {
    if (symbols < 1 || symbols > MAX_SYMBOLS) {
      throw new IllegalArgumentException(
          "Cannot simulate " + symbols + " symbols: give 1 to " + MAX_SYMBOLS);
    }

    if (messages < ItchDay.fewestMessages(symbols)) {
      throw new IllegalArgumentException(
          "Cannot simulate "
              + symbols
              + " symbols in "
              + messages
              + " messages: opening and closing the day takes "
              + ItchDay.fewestMessages(symbols));
    }

    this.seed = seed;
    this.listings = new Listings(new SplittableRandom(seed), symbols);
    this.messages = messages;
  }

  private SyntheticDay(long seed, Listings listings, long messages) {
    this.seed = seed;
    this.listings = listings;
    this.messages = messages;
  }

  /** The same day, but one symbol has this share of the order flow: above 0, and below 1. */
  public SyntheticDay withBusiestShare(double share) {
    if (!(share > 0 && share < 1)) {
      throw new IllegalArgumentException("Cannot give one symbol a share of " + share);
    }

    return new SyntheticDay(seed, listings.withBusiestShare(share), messages);
  }

  /** Writes the day as ITCH 5.0 in BinaryFILE framing. The stream is flushed and left open. */
  public void writeItch(OutputStream out) throws IOException {
    ItchWriter writer = new ItchWriter(out);
    new ItchDay(listings, new SplittableRandom(seed).split(), writer).write(messages);
    writer.flush();
  }

  /**
   * Writes both directions of a firm's FIX 4.4 session with its broker, one message a line. One
   * fill is busted, unless there are no orders. The stream is flushed and left open.
   *
   * @param venue the MIC to which the orders are routed
   */
  public void writeFix(OutputStream out, LocalDate day, String venue, int orders)
      throws IOException {
    if (orders < 0) {
      throw new IllegalArgumentException("Cannot simulate " + orders + " orders");
    }

    if (!MIC.matcher(venue).matches()) {
      throw new IllegalArgumentException(
          "Cannot simulate the venue '" + venue + "': a MIC is four capitals or digits");
    }

    new FixDay(
            listings,
            new SplittableRandom(seed + day.toEpochDay()).split(),
            new FixSession(out),
            day,
            venue)
        .write(orders);
  }
}
