package io.tapelake.executions;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Trades by each of their keys. */
final class TradeIndex {
  private final Map<String, List<Trade>> byKey = new HashMap<>();

  TradeIndex(Collection<Trade> trades, Function<Trade, List<String>> keys) {
    for (Trade trade : trades) {
      for (String key : keys.apply(trade)) {
        byKey.computeIfAbsent(key, unused -> new ArrayList<>(1)).add(trade);
      }
    }
  }

  Set<String> keys() {
    return byKey.keySet();
  }

  /** A trade comes once for each of these keys that it has. */
  Stream<Trade> find(List<String> keys) {
    return keys.stream().flatMap(key -> byKey.getOrDefault(key, List.of()).stream());
  }
}
