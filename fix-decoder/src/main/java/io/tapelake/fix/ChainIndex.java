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

  // A list of one may be immutable.
  private final Long2ObjectOpenHashMap<List<Chain>> chains = new Long2ObjectOpenHashMap<>();

  /** What sets a session's keys apart from those of others. */
  static long scope(Header.Session session) {
    return Fingerprints.chain(Fingerprints.chain(0, session.first()), session.second());
  }

  static long clientKey(long scope, @Nullable String id) {
    return id == null ? NO_KEY : Fingerprints.chain(scope, id);
  }

  static long venueKey(long scope, @Nullable String id) {
    return id == null ? NO_KEY : Fingerprints.chain(~scope, id);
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
    List<Chain> sharing = chains.putIfAbsent(key, chain.alone);
    if (sharing == null) {
      return chain.alone;
    }

    if (sharing.size() == 1) {
      sharing = new ArrayList<>(sharing);
      chains.put(key, sharing);
    }

    sharing.add(chain);
    return sharing;
  }

  void sort() {
    Comparator<Chain> byAge = Comparator.comparingLong(Chain::firstTime).thenComparing(Chain::id);
    for (List<Chain> sharing : chains.values()) {
      if (sharing.size() > 1) {
        sharing.sort(byAge);
      }
    }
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
    if (sharing == null || !sharing.contains(chain)) {
      return;
    }

    if (sharing.size() == 1) {
      chains.remove(key);
    } else {
      sharing.remove(chain);
    }
  }
}
