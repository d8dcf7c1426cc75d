package io.tapelake.deploy;

import java.time.DateTimeException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The settings of investigations. */
public final class QuerySettings {
  private QuerySettings() {}

  /** The zone of times that are typed without an offset, or null if those are refused. */
  public static @Nullable ZoneId zone(Settings settings) {
    String zone = settings.values().text(Key.TIME_ZONE);
    try {
      return zone.isEmpty() ? null : ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw settings
          .values()
          .bad(Key.TIME_ZONE, "'" + zone + "' is not a zone such as UTC or America/New_York");
    }
  }
}
