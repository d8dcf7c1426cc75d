package io.tapelake.compaction;

import io.tapelake.events.TapelakeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A legal hold. While it stands, its snapshots do not expire and its days are not disposed of.
 *
 * @param snapshots by table; it may have none
 * @param released null while it stands
 */
public record Hold(
    String name, Map<String, Long> snapshots, Days days, Step placed, @Nullable Step released) {

  /** Who did something to a hold, when and why. */
  public record Step(Instant at, String by, String reason) {}

  /** The trading dates of the records that are held. An end that is null is open. */
  public record Days(@Nullable LocalDate first, @Nullable LocalDate last) {
    public static final Days ALL = new Days(null, null);

    public Days {
      if (first != null && last != null && last.isBefore(first)) {
        throw new TapelakeException(
            "Cannot hold the days from %s to %s: the last is before the first."
                .formatted(first, last));
      }
    }
  }

  public Hold {
    snapshots = Collections.unmodifiableMap(new TreeMap<>(snapshots));
  }

  /** What each of its snapshots is called, as in {@code FOR VERSION AS OF}. */
  public String tag() {
    return "hold-" + name;
  }

  public boolean stands() {
    return released == null;
  }
}
