package io.tapelake.tables;

import io.tapelake.events.Batch;
import io.tapelake.events.ColumnValues;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * Writes dictionary ids until the dictionary grows too large, and plain values from then on. A
 * chunk whose first page hardly repeats is plain throughout.
 */
final class DictionaryEncoder implements ValueEncoder {
  private static final long MAX_DICTIONARY_BYTES = 2 << 20;
  private static final double MAX_DISTINCT_SHARE = 0.9;

  private final PageInts ids = new PageInts();
  private Dictionary dictionary;
  private @Nullable Dictionary forDictionaryPage;
  private boolean isPlain;
  private long pageBytes;

  DictionaryEncoder(Dictionary dictionary) {
    this.dictionary = dictionary;
  }

  @Override
  public void add(Batch batch, ColumnValues values, int first, int count, int step) {
    dictionary.startBatch(batch);
    if (values.isUniform()) {
      int id = dictionary.id(values.value(first));
      ids.addRun(id, count);
      pageBytes += (long) dictionary.plainBytes(id) * count;
      return;
    }

    int start = ids.size();
    int[] target = ids.extend(count);
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      int id = dictionary.id(values.value(first + i * step));
      target[start + i] = id;
      bytes += dictionary.plainBytes(id);
    }

    pageBytes += bytes;
  }

  @Override
  public long pageBytes() {
    return pageBytes;
  }

  @Override
  public Page takePage(Statistics<?> statistics) {
    addBounds(statistics);
    if (forDictionaryPage == null && dictionary.size() > ids.size() * MAX_DISTINCT_SHARE) {
      this.isPlain = true;
    }

    Page page;
    if (isPlain) {
      page = new Page(plain(dictionary, ids.size(), ids::get, pageBytes), Encoding.PLAIN);
    } else {
      int bitWidth = BytesUtils.getWidthFromMaxInt(Math.max(1, dictionary.size() - 1));
      BytesInput header = BytesInput.from(new byte[] {(byte) bitWidth});
      page = new Page(BytesInput.concat(header, ids.encode(bitWidth)), Encoding.RLE_DICTIONARY);
      this.forDictionaryPage = dictionary;
      this.isPlain = dictionary.plainBytes() > MAX_DICTIONARY_BYTES;
    }

    if (isPlain) {
      this.dictionary = dictionary.forPlainPage();
    }

    ids.clear();
    this.pageBytes = 0;
    return page;
  }

  @Override
  public void finish(PageWriter pages) throws IOException {
    if (forDictionaryPage != null) {
      BytesInput bytes =
          plain(
              forDictionaryPage,
              forDictionaryPage.size(),
              id -> id,
              forDictionaryPage.plainBytes());
      pages.writeDictionaryPage(
          new DictionaryPage(bytes, forDictionaryPage.size(), Encoding.PLAIN));
    }
  }

  // Comparing values costs far more than noting which of them the page uses.
  private void addBounds(Statistics<?> statistics) {
    boolean[] used = new boolean[dictionary.size()];
    int count = ids.isUniform() ? Math.min(1, ids.size()) : ids.size();
    for (int i = 0; i < count; i++) {
      used[ids.get(i)] = true;
    }

    for (int id = 0; id < used.length; id++) {
      if (used[id]) {
        dictionary.addTo(statistics, id);
      }
    }
  }

  private static BytesInput plain(Dictionary values, int count, IntUnaryOperator idAt, long bytes) {
    byte[] plain = new byte[Math.toIntExact(bytes)];
    ByteBuffer out = ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < count; i++) {
      values.writePlain(idAt.applyAsInt(i), out);
    }

    return BytesInput.from(plain);
  }
}
