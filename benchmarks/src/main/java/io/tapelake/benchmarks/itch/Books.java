package io.tapelake.benchmarks.itch;

import java.io.IOException;

/** One contender's books of all symbols, by locate code. They start empty and take one day. */
interface Books {
  int LOCATE_CODES = 1 << 16;

  /** Applies a day in BinaryFILE framing, and pauses after every so many messages. */
  void replay(byte[] day, long pauseEvery, Runnable pause) throws IOException;

  /** By locate code, bids before asks, the best level first, and its orders by time priority. */
  void describe(BookDigest digest);
}
