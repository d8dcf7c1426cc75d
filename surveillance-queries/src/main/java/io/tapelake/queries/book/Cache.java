package io.tapelake.queries.book;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Keeps the values that were used last, up to a total weight. Thread-safe. */
final class Cache<K, V> {
  private final Map<K, V> values = new LinkedHashMap<>(16, 0.75f, true);
  private final ToIntFunction<V> weight;
  private long room;

  Cache(long capacity, ToIntFunction<V> weight) {
    this.room = capacity;
    this.weight = weight;
  }

  /** Two threads may both make a missing value. */
  V get(K key, Supplier<V> maker) {
    synchronized (this) {
      V known = values.get(key);
      if (known != null) {
        return known;
      }
    }

    V made = maker.get();
    synchronized (this) {
      if (values.putIfAbsent(key, made) == null) {
        room -= weight.applyAsInt(made);
      }

      while (room < 0 && values.size() > 1) {
        K oldest = values.keySet().iterator().next();
        room += weight.applyAsInt(Objects.requireNonNull(values.remove(oldest)));
      }
    }

    return made;
  }
}
