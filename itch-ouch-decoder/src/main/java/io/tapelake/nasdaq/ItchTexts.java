package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Symbols;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Symbols and short texts of one feed, each made into a string once. */
final class ItchTexts {
  // A real day has about 12,000. The cap keeps a damaged feed from filling the heap.
  private static final int MAX_CACHED = 1 << 17;

  private final Long2ObjectOpenHashMap<Instrument> byStock = new Long2ObjectOpenHashMap<>();
  private final @Nullable Instrument[] byLocate = new Instrument[1 << 16];
  private final Long2ObjectOpenHashMap<String> words = new Long2ObjectOpenHashMap<>();

  @SuppressWarnings("unused") // The compiler would drop a read whose value went nowhere.
  private long prefetched;

  /** An 8-byte stock field and its spellings, which are null when it is blank. */
  record Instrument(
      long stock, @Nullable String symbol, @Nullable String sourceSymbol, boolean bad) {
    static Instrument of(long stock) {
      Slice bytes = bytes(stock);
      String text = bytes.text(0, 8);
      return text.isBlank()
          ? new Instrument(stock, null, null, true)
          : new Instrument(stock, Symbols.canonical(text), text, !bytes.isPrintable(0, 8));
    }

    void describe(Event event) {
      event.set(Column.SYMBOL, symbol).set(Column.SOURCE_SYMBOL, sourceSymbol);
      if (bad) {
        event.flag(Flags.BAD_SYMBOL);
      }
    }
  }

  /** A stored text as the field of up to 8 bytes that it was read from. */
  static Slice padded(String text) {
    return Slice.of((text + " ".repeat(8)).getBytes(StandardCharsets.ISO_8859_1));
  }

  /** Reads a stock field, and learns that the message's locate code stands for it. */
  Instrument instrument(Slice message, int at) {
    return learn(message.u16(1), message.u64(at));
  }

  /** The instrument of a stock field. The locate code only makes it quicker to find. */
  Instrument instrument(int locate, long stock) {
    Instrument instrument = byLocate[locate];
    return instrument != null && instrument.stock() == stock ? instrument : ofStock(stock);
  }

  /** The instrument of a stored {@code source_symbol}. A locate code of 0 teaches nothing. */
  Instrument restore(int locate, String stock) {
    return learn(locate, padded(stock).u64(0));
  }

  /** The instrument that was last seen with this message's locate code. */
  @Nullable Instrument located(Slice message) {
    return byLocate[message.u16(1)];
  }

  /** Has the processor fetch a locate code's instrument, as in {@link LiveOrders#prefetch}. */
  void prefetch(int locate) {
    Instrument instrument = byLocate[locate];
    prefetched += instrument == null ? 0 : instrument.stock();
  }

  /** A text of up to 7 bytes, or null when it is blank. */
  @Nullable String word(Slice message, int at, int size) {
    return word(message.unsigned(at, size), size);
  }

  /** The same for a field that was read as a number. */
  @Nullable String word(long field, int size) {
    long key = field << 8 | size;
    String word = words.get(key);
    if (word == null) {
      word = bytes(field).text(8 - size, size);
      remember(words, key, word);
    }

    return word.isEmpty() ? null : word;
  }

  private Instrument learn(int locate, long stock) {
    Instrument instrument = instrument(locate, stock);
    if (locate != 0) {
      byLocate[locate] = instrument;
    }

    return instrument;
  }

  private Instrument ofStock(long stock) {
    Instrument instrument = byStock.get(stock);
    if (instrument == null) {
      instrument = Instrument.of(stock);
      remember(byStock, stock, instrument);
    }

    return instrument;
  }

  private static Slice bytes(long field) {
    return Slice.of(ByteBuffer.allocate(8).putLong(field).array());
  }

  private static <T> void remember(Long2ObjectOpenHashMap<T> cache, long key, T value) {
    if (cache.size() == MAX_CACHED) {
      cache.clear();
    }

    cache.put(key, value);
  }
}
