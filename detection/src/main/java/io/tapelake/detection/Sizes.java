package io.tapelake.detection;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Arrays;

/** How many orders had each size, to five significant bits. */
final class Sizes implements Stored {
  private static final int BITS = 5;
  private final Int2IntOpenHashMap counts = new Int2IntOpenHashMap(4);
  private long total;

  void add(long size) {
    if (size > 0) {
      int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(size) - BITS);
      counts.addTo((shift << BITS) | (int) (size >>> shift), 1);
      total++;
    }
  }

  long total() {
    return total;
  }

  /** The median of these sizes less those of a part, at most 7% low. 0 if none is left. */
  long medianWithout(Sizes part) {
    long rank = (total - part.total + 1) / 2;
    if (rank > 0) {
      for (int bucket : buckets()) {
        rank -= counts.get(bucket) - part.counts.get(bucket);
        if (rank <= 0) {
          return (long) (bucket & ((1 << BITS) - 1)) << (bucket >>> BITS);
        }
      }
    }

    return 0;
  }

  long median() {
    return medianWithout(new Sizes());
  }

  @Override
  public void transfer(Archive archive) {
    total = archive.number(total);
    int[] buckets = buckets();
    int size = archive.count(buckets.length);
    for (int i = 0; i < size; i++) {
      int bucket = archive.count(archive.isReading() ? 0 : buckets[i]);
      counts.put(bucket, archive.count(counts.get(bucket)));
    }
  }

  private int[] buckets() {
    int[] buckets = counts.keySet().toIntArray();
    Arrays.sort(buckets);
    return buckets;
  }
}
