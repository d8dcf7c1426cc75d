package io.tapelake.deploy;

import java.time.Duration;

/** The settings of {@code ingest}. */
public final class IngestSettings {
  private IngestSettings() {}

  /** How long a load's rows may wait for their table before it pauses. */
  public static Duration maxLag(Settings settings) {
    return settings.values().duration(Key.INGEST_LAG, "1s");
  }
}
