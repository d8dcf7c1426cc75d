package io.tapelake.queries.evidence;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.asof.AsOf;
import java.time.Duration;

/**
 * What to put in a pack.
 *
 * @param subject the id of an alert or of a case
 * @param margin how much of the market to take before and after each alert's episode
 * @param fromNs with {@code toNs}, limits that for an episode that is too long to take whole
 */
public record PackRequest(
    String subject, String by, AsOf asOf, Duration margin, long fromNs, long toNs) {
  public static final Duration MARGIN = Duration.ofSeconds(30);

  public PackRequest {
    if (by.isBlank()) {
      throw new TapelakeException("Cannot make a pack without the name of who asks for it.");
    } else if (margin.isNegative() || margin.compareTo(Duration.ofDays(1)) > 0) {
      throw new TapelakeException("Cannot use that margin: it must be from 0 to 86400 seconds.");
    } else if (toNs < fromNs) {
      throw new TapelakeException("Cannot use those times: the last is before the first.");
    }
  }

  /** All that is known now, with the usual margin. */
  public static PackRequest of(String subject, String by) {
    return new PackRequest(subject, by, AsOf.NOW, MARGIN, Long.MIN_VALUE, Long.MAX_VALUE);
  }
}
