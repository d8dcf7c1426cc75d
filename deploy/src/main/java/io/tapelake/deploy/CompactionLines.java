package io.tapelake.deploy;

import io.tapelake.compaction.CompactionSettings;
import java.nio.file.Path;
import java.time.Duration;

/** Reads the {@code compaction.*} settings. */
final class CompactionLines {
  private static final int MOST_BUCKETS = 4096;

  private CompactionLines() {}

  /** See {@link CompactionSettings} for the other two. */
  static CompactionSettings read(Settings settings, Duration quiet, Path scratch) {
    Values values = settings.values();
    boolean isLocal = settings.isLocal(Service.CATALOG);
    return new CompactionSettings(
        values.megabytes(Key.FILE_SIZE, 8) << 20,
        buckets(values, Key.ORDER_BUCKETS, isLocal ? 2 : 64),
        buckets(values, Key.MARKET_BUCKETS, isLocal ? 4 : 128),
        values.duration(Key.CLOSE_AFTER, "0s"),
        quiet,
        scratch);
  }

  private static int buckets(Values values, Key key, int usual) {
    return values.text(key).isEmpty() ? usual : values.number(key, 1, MOST_BUCKETS);
  }
}
