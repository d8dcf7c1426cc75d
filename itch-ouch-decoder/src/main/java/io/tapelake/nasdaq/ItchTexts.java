package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.Symbols;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Symbols and short texts of one feed, each made into a string once. */
final class ItchTexts {
  // A real day has about 12,000. The cap keeps a damaged feed from filling the heap.
  private static final int MAX_CACHED = 1 << 17;

  private final Long2ObjectOpenHashMap<Instrument> byStock = new Long2ObjectOpenHashMap<>();
  private final @Nullable Instrument[] byLocate = new Instrument[1 << 16];
  private final Long2ObjectOpenHashMap<String> words = new Long2ObjectOpenHashMap<>();

  /** An 8-byte stock field and its spellings, which are null when it is blank. */
  record Instrument(
      long stock, @Nullable String symbol, @Nullable String sourceSymbol, boolean bad) {
    static Instrument read(Slice message, int at) {
      String text = message.text(at, 8);
      return text.isBlank()
          ? new Instrument(message.u64(at), null, null, true)
          : new Instrument(
              message.u64(at), Symbols.canonical(text), text, !message.isPrintable(at, 8));
    }

    void describe(Event event) {
      event.set(Column.SYMBOL, symbol).set(Column.SOURCE_SYMBOL, sourceSymbol);
      if (bad) {
        event.flag(Flags.BAD_SYMBOL);
      }
    }
  }

  /** Reads a stock field, and learns that the message's locate code stands for it. */
  Instrument instrument(Slice message, int at) {
    return instrument(message.u16(1), message, at);
  }

  /** The instrument of a stored {@code source_symbol}. A locate code of 0 teaches nothing. */
  Instrument restore(int locate, String stock) {
    byte[] padded = (stock + " ".repeat(8)).getBytes(StandardCharsets.ISO_8859_1);
    return instrument(locate, Slice.of(padded), 0);
  }

  private Instrument instrument(int locate, Slice message, int at) {
    long stock = message.u64(at);
    Instrument instrument = byLocate[locate];
    if (instrument != null && instrument.stock() == stock) {
      return instrument;
    }

    instrument = byStock.get(stock);
    if (instrument == null) {
      instrument = Instrument.read(message, at);
      remember(byStock, stock, instrument);
    }

    if (locate != 0) {
      byLocate[locate] = instrument;
    }

    return instrument;
  }

  /** The instrument that was last seen with this message's locate code. */
  @Nullable Instrument located(Slice message) {
    return byLocate[message.u16(1)];
  }

  /** A text of up to 7 bytes, or null when it is blank. */
  @Nullable String word(Slice message, int at, int size) {
    long key = message.unsigned(at, size) << 8 | size;
    String word = words.get(key);
    if (word == null) {
      word = message.text(at, size);
      remember(words, key, word);
    }

    return word.isEmpty() ? null : word;
  }

  private static <T> void remember(Long2ObjectOpenHashMap<T> cache, long key, T value) {
    if (cache.size() == MAX_CACHED) {
      cache.clear();
    }

    cache.put(key, value);
  }
}
