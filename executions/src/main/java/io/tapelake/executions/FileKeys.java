package io.tapelake.executions;

import io.tapelake.events.Copies;
import io.tapelake.events.Origin;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expressions;

/**
 * Remembers hashes of the {@linkplain Copies#keys keys} in each file of {@code orders}. Without
 * them, every new fill would have the day's files read again in search of its copies.
 */
final class FileKeys {
  private static final long MAX_BYTES = 64L << 20;
  private static final long BYTES_PER_FILE = 256;

  private final Map<String, long[]> byFile = new LinkedHashMap<>(16, 0.75f, true);
  private long bytes;

  /** Sorted. */
  static long[] hashes(Collection<String> keys) {
    return keys.stream().mapToLong(Origin.HASH::hashCharsToLong).sorted().toArray();
  }

  /** Reads all of the file's trades, unless it is known to have none of these keys. */
  void readIfAny(OrderFiles orders, FileScanTask file, long[] wanted, Consumer<Trade> trades) {
    long[] known = byFile.get(file.file().location());
    if (known != null) {
      if (intersect(known, wanted)) {
        orders.read(file, Expressions.alwaysTrue(), trades);
      }

      return;
    }

    // A rollback could bring deleted rows back, and a huge file's keys would not fit.
    if (!file.deletes().isEmpty() || file.file().recordCount() > MAX_BYTES / Long.BYTES) {
      orders.read(file, Expressions.alwaysTrue(), trades);
      return;
    }

    LongStream.Builder keys = LongStream.builder();
    orders.read(
        file,
        Expressions.alwaysTrue(),
        trades.andThen(trade -> Arrays.stream(hashes(Copies.keys(trade.event()))).forEach(keys)));
    remember(file.file().location(), keys.build().sorted().toArray());
  }

  private void remember(String location, long[] keys) {
    byFile.put(location, keys);
    bytes += size(keys);
    Iterator<long[]> eldest = byFile.values().iterator();
    while (bytes > MAX_BYTES) {
      bytes -= size(eldest.next());
      eldest.remove();
    }
  }

  private static long size(long[] keys) {
    return BYTES_PER_FILE + (long) keys.length * Long.BYTES;
  }

  private static boolean intersect(long[] left, long[] right) {
    long[] fewer = left.length < right.length ? left : right;
    long[] more = left.length < right.length ? right : left;
    return Arrays.stream(fewer).anyMatch(key -> Arrays.binarySearch(more, key) >= 0);
  }
}
