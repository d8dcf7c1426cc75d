package io.tapelake.fix;

import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds orders by a hash of their session and any id they have had. Ids are reused. */
final class ChainIndex {
  /** The key of an id that is absent, under which nothing is filed. */
  static final long NO_KEY = 0;

  // Bound the work for a sender that gives every order one id, or replaces one order all day.
  private static final int MAX_CANDIDATES = 64;
  private static final int MAX_KEYS = 256;
  private static final int FIRST_KEYS = 2;

  private final Long2ObjectOpenHashMap<List<Chain>> chains = new Long2ObjectOpenHashMap<>();

  static long clientKey(Header.Session session, @Nullable String id) {
    return key(1, session, id);
  }

  static long venueKey(Header.Session session, @Nullable String id) {
    return key(2, session, id);
  }

  /** Files a live order, which keeps its first and its latest ids. */
  void add(long key, Chain chain) {
    if (key == NO_KEY || chain.keys.contains(key)) {
      return;
    }

    chain.keys.add(key);
    if (chain.keys.size() > MAX_KEYS) {
      remove(chain.keys.removeLong(FIRST_KEYS), chain);
    }

    List<Chain> sharing = put(key, chain);
    if (sharing.size() > MAX_CANDIDATES) {
      sharing.remove(sharing.stream().filter(Chain::isFinished).findFirst().orElse(sharing.get(0)));
    }
  }

  /** Files a stored order, with no bounds. {@link #sort} must follow the last call. */
  List<Chain> put(long key, Chain chain) {
    List<Chain> sharing = chains.get(key);
    if (sharing == null) {
      sharing = new ArrayList<>(1);
      chains.put(key, sharing);
    }

    sharing.add(chain);
    return sharing;
  }

  void sort() {
    Comparator<Chain> byAge = Comparator.comparingLong(Chain::firstTime).thenComparing(Chain::id);
    chains.values().forEach(sharing -> sharing.sort(byAge));
  }

  void remove(Chain chain) {
    for (int i = 0; i < chain.keys.size(); i++) {
      remove(chain.keys.getLong(i), chain);
    }

    chain.keys.clear();
  }

  /** The orders that have had this id. Of very many, the latest to begin by this time. */
  List<Chain> find(long key, long time) {
    List<Chain> sharing = chains.get(key);
    if (sharing == null || sharing.size() <= MAX_CANDIDATES) {
      return sharing == null ? List.of() : sharing;
    }

    int low = MAX_CANDIDATES;
    int high = sharing.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (sharing.get(middle).firstTime() <= time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }

    return sharing.subList(low - MAX_CANDIDATES, low);
  }

  private void remove(long key, Chain chain) {
    List<Chain> sharing = chains.get(key);
    if (sharing != null && sharing.remove(chain) && sharing.isEmpty()) {
      chains.remove(key);
    }
  }

  private static long key(int kind, Header.Session session, @Nullable String id) {
    if (id == null) {
      return NO_KEY;
    }

    long scope = Fingerprints.chain(Fingerprints.chain(kind, session.first()), session.second());
    return Fingerprints.chain(scope, id);
  }
}
