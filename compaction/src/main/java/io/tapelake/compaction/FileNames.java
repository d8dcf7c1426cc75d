package io.tapelake.compaction;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

/**
 * A set of files, known by their names alone, so that no spelling of a scheme, host or folder can
 * make a file look like another. Writers put a UUID in every name.
 *
 * <p>It stores 64-bit hashes, to hold millions. A collision makes a file seem to be in the set.
 */
final class FileNames {
  private final LongSet hashes = new LongOpenHashSet();

  void add(String location) {
    hashes.add(hash(location));
  }

  void remove(String location) {
    hashes.remove(hash(location));
  }

  boolean has(String location) {
    return hashes.contains(hash(location));
  }

  int size() {
    return hashes.size();
  }

  private static long hash(String location) {
    long hash = 0;
    for (int i = location.lastIndexOf('/') + 1; i < location.length(); i++) {
      hash = HashCommon.murmurHash3(hash + location.charAt(i));
    }

    return hash;
  }
}
