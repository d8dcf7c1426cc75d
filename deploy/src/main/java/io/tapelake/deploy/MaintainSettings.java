package io.tapelake.deploy;

import java.time.Duration;
import java.util.Optional;

/** The keys of {@code maintain} and its schedule. Each is checked when it is asked for. */
final class MaintainSettings {
  private final Values values;

  MaintainSettings(Settings settings) {
    this.values = settings.values();
  }

  /** Empty if the local stack is not to schedule it. */
  Optional<Duration> interval() {
    return values.text(Key.MAINTAIN_INTERVAL).equals("off")
        ? Optional.empty()
        : Optional.of(values.duration(Key.MAINTAIN_INTERVAL, "1s"));
  }

  long heapMegabytes() {
    return values.megabytes(Key.MAINTAIN_HEAP, 256);
  }

  Duration closeAfter() {
    return values.duration(Key.CLOSE_AFTER, "0s");
  }

  Duration grace() {
    return values.duration(Key.MAX_OVERDUE, "0s");
  }
}
