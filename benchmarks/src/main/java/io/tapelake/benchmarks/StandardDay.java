package io.tapelake.benchmarks;

import io.tapelake.simulator.SyntheticDay;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The simulated day that the benchmarks share. */
public final class StandardDay {
  public static final int SYMBOLS = 8_000;

  private static final long SEED = 1;
  private static final int FEWEST_EVENTS_A_SYMBOL = 10;

  private StandardDay() {}

  /** A day of exactly so many ITCH messages. */
  public static SyntheticDay of(long events) {
    return new SyntheticDay(SEED, symbols(events), events);
  }

  /** The same with half of the messages in one symbol. */
  public static SyntheticDay withHotSymbol(long events) {
    return of(events).withBusiestShare(0.5);
  }

  /** A small day has fewer. */
  public static int symbols(long events) {
    return (int) Math.max(1, Math.min(SYMBOLS, events / FEWEST_EVENTS_A_SYMBOL));
  }

  /** Returns the file. */
  public static Path writeItch(SyntheticDay day, Path file) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      day.writeItch(out);
    }

    return file;
  }
}
