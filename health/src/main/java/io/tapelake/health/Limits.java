package io.tapelake.health;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What counts as healthy, and how far back to look.
 *
 * @param maxLag how long a row may wait for its table, beyond the commit interval
 * @param maxRetentionUsed the share of Kafka's retention, from 0 to 1, that a waiting row may use
 * @param maxErrorRate the share of a feed's messages in the error window that may be unreadable
 * @param maxMissing how many messages a feed's open gaps on one channel may lack
 * @param maxUnmapped how many accounts, and how many symbols, the reference data may lack; {@link
 *     Long#MAX_VALUE} for any number
 * @param recent how far back channels, gaps and orders are looked at
 * @param timeout how long to wait for all the answers
 */
public record Limits(
    Duration maxLag,
    Duration commitInterval,
    double maxRetentionUsed,
    double maxErrorRate,
    Duration errorWindow,
    long maxMissing,
    long maxUnmapped,
    Duration recent,
    Duration timeout,
    List<WatchedFeed> feeds) {
  /** How long a server may take over one request. */
  Duration patience() {
    return timeout.dividedBy(6);
  }

  /** How long one reading of a topic or table may go on before it makes do with what it has. */
  Duration budget() {
    return timeout.dividedBy(12);
  }

  /** The feed that a receipt's input belongs to, or null for a file that someone loaded. */
  @Nullable WatchedFeed feedOf(String input) {
    return feeds.stream().filter(feed -> feed.owns(input)).findFirst().orElse(null);
  }
}
