package io.tapelake.compaction;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;

/**
 * The tiers of an object store.
 *
 * @param dollars a month for a terabyte of 10^12 bytes, for each tier
 * @param warmAfterDays the age at which a data file becomes warm
 */
public record StoragePrices(Map<Tier, BigDecimal> dollars, long warmAfterDays, long coldAfterDays) {
  /** S3 moves no object that is smaller. */
  static final long LEAST_MOVED_BYTES = 128 << 10;

  /** Each can be read at once: a class that needs restoring first would fail queries. */
  public enum Tier {
    HOT("STANDARD"),
    WARM("STANDARD_IA"),
    COLD("GLACIER_IR");

    private final String storageClass;

    Tier(String storageClass) {
      this.storageClass = storageClass;
    }

    String storageClass() {
      return storageClass;
    }
  }

  Tier ofDataFile(long bytes, Duration age) {
    if (bytes < LEAST_MOVED_BYTES || age.toDays() < warmAfterDays) {
      return Tier.HOT;
    }

    return age.toDays() < coldAfterDays ? Tier.WARM : Tier.COLD;
  }

  BigDecimal monthly(Tier tier, long bytes) {
    return BigDecimal.valueOf(bytes, 12).multiply(dollars.get(tier));
  }
}
