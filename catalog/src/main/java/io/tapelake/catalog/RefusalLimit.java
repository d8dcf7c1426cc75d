package io.tapelake.catalog;

import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Keeps a client that is refused in a loop from filling the audit table. Each client has its own
 * allowance, so a flood from strangers hides nothing that a known one does. Thread-safe.
 */
public final class RefusalLimit {
  static final int PER_MINUTE = 60;

  private static final class Allowance {
    long minute;
    int used;
    long omitted;
  }

  private final InstantSource clock;
  private final Map<String, Allowance> allowances = new HashMap<>();

  public RefusalLimit(InstantSource clock) {
    this.clock = clock;
  }

  /**
   * Counts a refusal.
   *
   * @param client one of a few names, never text that a stranger chose
   * @return empty if it is not to be recorded; else how many were left out since the last that was
   */
  public synchronized OptionalLong admit(String client) {
    Allowance allowance = allowances.computeIfAbsent(client, unused -> new Allowance());
    long minute = clock.instant().getEpochSecond() / 60;
    if (allowance.minute != minute) {
      allowance.minute = minute;
      allowance.used = 0;
    }

    if (allowance.used == PER_MINUTE) {
      allowance.omitted++;
      return OptionalLong.empty();
    }

    long omitted = allowance.omitted;
    allowance.used++;
    allowance.omitted = 0;
    return OptionalLong.of(omitted);
  }
}
