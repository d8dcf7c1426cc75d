package io.tapelake.alerting;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

/**
 * Keeps the latest value of each key in a Redis hash. Redis is only a copy, so while it is away the
 * caller goes on, and afterwards it is given every value again.
 */
public final class RedisMirror implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RedisMirror.class);
  private static final long INTERVAL_MILLIS = 10;
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final URI address;
  private final String hash;
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final Set<String> changed = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "redis-mirror"));

  // Only the thread uses these.
  private @Nullable Jedis redis;
  private long nextTry = System.nanoTime();
  private boolean failing;

  /**
   * Starts to write in the background.
   *
   * @param url such as {@code redis://:password@host:6379}, or {@code rediss://} for TLS
   */
  @SuppressWarnings("FutureReturnValueIgnored") // write() throws nothing.
  public RedisMirror(String url, String hash) {
    this.address = URI.create(url);
    this.hash = hash;
    thread.scheduleWithFixedDelay(this::write, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  public static boolean isAddress(String url) {
    try {
      URI uri = new URI(url);
      return url.matches("rediss?://([^@:/]*:[^@/]*@)?[^@/]+(/\\d{0,5})?")
          && uri.getHost() != null
          && uri.getPort() > 0;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  public void put(String key, String value) {
    values.put(key, value);
    changed.add(key);
  }

  @Override
  public void close() {
    thread.execute(
        () -> {
          write();
          disconnect();
        });
    thread.shutdown();
  }

  private void write() {
    if (changed.isEmpty() || System.nanoTime() - nextTry < 0) {
      return;
    }

    Map<String, String> batch = new HashMap<>();
    for (String key : Set.copyOf(changed)) {
      changed.remove(key);
      batch.put(key, values.getOrDefault(key, ""));
    }

    try {
      if (redis == null) {
        this.redis = new Jedis(address);
      }

      redis.hset(hash, batch);
      this.failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        LOG.warn(
            "Cannot write measures to Redis at {}:{} ({}). Trying again.",
            address.getHost(),
            address.getPort(),
            e.getClass().getSimpleName());
      }

      this.failing = true;
      this.nextTry = System.nanoTime() + RETRY_NANOS;
      changed.addAll(values.keySet());
      disconnect();
    }
  }

  private void disconnect() {
    try (Jedis closing = redis) {
      this.redis = null;
    } catch (JedisException alreadyGone) {
      // There is nothing left to release.
    }
  }
}
