package io.tapelake.catalog;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * Tables as a catalog last sent them. Only the catalog can say that one is still current.
 *
 * <p>A busy table is megabytes of JSON, and each job in a Flink process has connections of its own.
 * So open connections with the same settings share what they know, and one of them parses it.
 */
final class KnownTables {
  private static final int MOST = 1000;
  private static final Map<Map<String, String>, WeakReference<KnownTables>> BY_SETTINGS =
      new HashMap<>();

  record Known(String tag, LoadTableResponse response) {}

  private final Map<String, Known> tables = new ConcurrentHashMap<>();

  private KnownTables() {}

  static synchronized KnownTables of(Map<String, String> settings) {
    BY_SETTINGS.values().removeIf(shared -> shared.refersTo(null));
    WeakReference<KnownTables> shared = BY_SETTINGS.get(settings);
    KnownTables known = shared == null ? null : shared.get();
    if (known == null) {
      known = new KnownTables();
      BY_SETTINGS.put(new HashMap<>(settings), new WeakReference<>(known));
    }

    return known;
  }

  @Nullable Known find(String key) {
    return tables.get(key);
  }

  /** A table that came with credentials is not kept: they would expire while it was unchanged. */
  void loaded(String key, @Nullable String tag, @Nullable LoadTableResponse table) {
    if (tables.size() > MOST) {
      // Dropped tables would otherwise stay for ever.
      tables.clear();
    }

    if (tag != null && table != null && table.config().isEmpty() && table.credentials().isEmpty()) {
      tables.put(key, new Known(tag, table));
    } else {
      tables.remove(key);
    }
  }

  /** A commit's reply never has credentials, so it stands only for a load that had none. */
  void committed(String key, @Nullable String tag, LoadTableResponse table) {
    if (tables.containsKey(key)) {
      loaded(key, tag, table);
    }
  }
}
