package io.tapelake.deploy;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.ManifestRewrite;
import io.tapelake.compaction.OrphanRemoval;
import io.tapelake.compaction.Retention;
import io.tapelake.compaction.RetentionPolicy;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.List;

/** The keys {@code retention.*} and {@code storage.*}. Each is checked when it is asked for. */
public final class RetentionSettings {
  private final Values values;

  public RetentionSettings(Settings settings) {
    this.values = settings.values();
  }

  /** In the order in which to run them, which is after the rewrites of data files. */
  public List<Duty> duties(Lake lake) {
    return List.of(
        new ManifestRewrite(lake),
        new Retention(lake, policy()),
        new OrphanRemoval(lake, values.duration(Key.ORPHAN_AGE, "2d")));
  }

  public RetentionPolicy policy() {
    return new RetentionPolicy(
        values.duration(Key.KEEP_ALL, "0s"),
        values.duration(Key.KEEP_HOURLY, "0s"),
        values.duration(Key.KEEP_DAILY, "0s"),
        values.text(Key.SNAPSHOT_BUDGET).equals("off")
            ? RetentionPolicy.NO_BUDGET
            : values.number(Key.SNAPSHOT_BUDGET, 1, 1_000_000));
  }

  /** The age at which records may be disposed of. */
  public Duration records() {
    return values.duration(Key.KEEP_RECORDS, "1d");
  }
}
