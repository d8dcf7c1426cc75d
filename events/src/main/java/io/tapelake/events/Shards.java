package io.tapelake.events;

import java.nio.charset.StandardCharsets;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Which shard a symbol belongs to. The answer is the same on every topic, and never changes. */
public final class Shards {
  private final TextMemo known;

  /** An instance answers faster than {@link #of}, but is not thread-safe. */
  public Shards(int shardCount) {
    this.known = new TextMemo(symbol -> of(symbol, shardCount));
  }

  public int holding(@Nullable String symbol) {
    return symbol == null ? 0 : (int) known.get(symbol);
  }

  /** The partition that Kafka's own partitioner gives the symbol as a key, or 0 without one. */
  public static int of(@Nullable String symbol, int shardCount) {
    if (symbol == null) {
      return 0;
    }

    return Utils.toPositive(Utils.murmur2(symbol.getBytes(StandardCharsets.UTF_8))) % shardCount;
  }
}
