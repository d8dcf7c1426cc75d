package io.tapelake.deploy;

import io.tapelake.compaction.Duty;
import io.tapelake.compaction.ManifestRewrite;
import io.tapelake.compaction.OrphanRemoval;
import io.tapelake.compaction.Retention;
import io.tapelake.compaction.RetentionPolicy;
import io.tapelake.compaction.StoragePrices;
import io.tapelake.compaction.StoragePrices.Tier;
import io.tapelake.tables.Lake;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** The keys {@code retention.*} and {@code storage.*}. Each is checked when it is asked for. */
public final class RetentionSettings {
  private static final int MOST_DAYS = 365_250;

  private final Values values;

  public RetentionSettings(Settings settings) {
    this.values = settings.values();
  }

  /** In the order in which to run them, which is after the rewrites of data files. */
  public List<Duty> duties(Lake lake) {
    return List.of(
        new ManifestRewrite(lake),
        new Retention(lake, policy()),
        new OrphanRemoval(
            lake, values.duration(Key.ORPHAN_AGE, OrphanRemoval.LEAST_AGE.toDays() + "d")));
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

  /** The first day that has not been over for as long as records are kept. */
  public LocalDate firstKeptDay(Instant now) {
    Duration age = values.duration(Key.KEEP_RECORDS, "1d");
    if (age.toDays() > MOST_DAYS) {
      throw values.bad(Key.KEEP_RECORDS, "it is more than " + MOST_DAYS + "d");
    }

    return LocalDate.ofInstant(now.minus(age), ZoneOffset.UTC);
  }

  public StoragePrices prices() {
    // S3 refuses a rule that leaves a file in either of the first two classes for less.
    long warmDays = values.duration(Key.WARM_AFTER, "30d").toDays();
    long coldDays = values.duration(Key.COLD_AFTER, "60d").toDays();
    if (coldDays < warmDays + 30) {
      throw values.bad(
          Key.COLD_AFTER, "it must be at least 30d more than " + Key.WARM_AFTER.text());
    }

    return new StoragePrices(
        Map.of(
            Tier.HOT, price(Key.HOT_PRICE),
            Tier.WARM, price(Key.WARM_PRICE),
            Tier.COLD, price(Key.COLD_PRICE)),
        warmDays,
        coldDays);
  }

  private BigDecimal price(Key key) {
    String text = values.text(key);
    if (!text.matches("[0-9]{1,9}(\\.[0-9]{1,9})?")) {
      throw values.bad(key, "'" + text + "' is not a number of dollars such as 23 or 12.5");
    }

    return new BigDecimal(text);
  }
}
