package io.tapelake.deploy;

import java.time.Duration;

/** The settings of the derived tables. */
public final class DerivedSettings {
  private DerivedSettings() {}

  /** How far {@code quotes}, {@code bars} and {@code tca} may fall behind. */
  public static Duration targetLag(Settings settings) {
    return settings.values().duration(Key.TARGET_LAG, "1s");
  }
}
