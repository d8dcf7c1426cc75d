package io.tapelake.reference;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds to events what their messages cannot say: the trading date, the canonical symbol, and the
 * account's trader and desk. Prices, currencies and ids are left as sent. Not thread-safe.
 */
public final class Enricher implements Consumer<Event> {
  static final String UNKNOWN_SYMBOL = "UNKNOWN_SYMBOL";
  static final String ISIN_MISMATCH = "ISIN_MISMATCH";

  private static final long NANOS_PER_SECOND = 1_000_000_000L;
  private static final int CACHED_SYMBOLS = 1 << 16;

  /** A column that may be changed, and the key in {@code extra} of what the decoder gave. */
  private record Change(Column column, String key) {}

  private static final Change SYMBOL = new Change(Column.SYMBOL, "decoded.symbol");
  private static final Change TRADER = new Change(Column.TRADER, "decoded.trader");
  private static final Change DESK = new Change(Column.DESK, "decoded.desk");
  private static final List<Change> CHANGES = List.of(SYMBOL, TRADER, DESK);

  private static final class LastDay {
    long second = Long.MIN_VALUE;
    long day;
  }

  /** What a symbol, with no id beside it, meant at a venue on a day. */
  private record Meaning(
      String symbol, @Nullable String venue, long day, @Nullable String canonical) {}

  private final Supplier<ReferenceData> source;
  private final @Nullable Meaning[] meanings = new Meaning[CACHED_SYMBOLS];
  private final Map<String, LastDay> lastDays = new HashMap<>();
  private ReferenceData data;

  Enricher(Supplier<ReferenceData> source) {
    this.source = source;
    this.data = source.get();
  }

  /** Knows only the built-in venues' clocks. */
  public static Enricher builtIn() {
    return new Enricher(() -> ReferenceData.BUILT_IN);
  }

  /**
   * Follows the lake's reference data, which a background thread reads again every 30 seconds. No
   * event ever waits for the catalog.
   *
   * @throws TapelakeException if the data has never been read through this lake, and cannot be now
   */
  public static Enricher following(Lake lake) {
    return new Enricher(ReferenceWatch.of(lake));
  }

  /**
   * Gives a stored row back the symbol, trader and desk that its decoder gave it. A decoder that
   * continues an order from stored rows must not take reference data for the order's own words. The
   * row needs its {@code extra}.
   */
  public static Event asDecoded(Event row) {
    List<String> extra = row.strings(Column.EXTRA);
    for (Change change : CHANGES) {
      int at = indexOf(extra, change.key);
      if (at >= 0 && row.table().has(change.column)) {
        String decoded = extra.get(at + 1);
        row.set(change.column, decoded.isEmpty() ? null : decoded);
        extra.subList(at, at + 2).clear();
      }
    }

    return row;
  }

  @Override
  public void accept(Event event) {
    ReferenceData latest = source.get();
    if (latest.tradingDays() != data.tradingDays() || latest.instruments() != data.instruments()) {
      lastDays.clear();
      Arrays.fill(meanings, null);
    }

    this.data = latest;
    if (!event.has(Column.TRADING_DATE) && event.has(Column.TS_NS)) {
      event.set(Column.TRADING_DATE, tradingDay(event));
    }

    long day = event.has(Column.TRADING_DATE) ? event.number(Column.TRADING_DATE) : Entry.LATEST;
    if (!data.instruments().isEmpty()) {
      nameInstrument(event, day);
    }

    String account = event.string(Column.ACCOUNT);
    Entry known = account == null ? null : Entry.on(data.accounts().get(account), day);
    if (known != null) {
      fill(event, TRADER, known.text(Field.TRADER));
      fill(event, DESK, known.text(Field.DESK));
    }
  }

  private long tradingDay(Event event) {
    long second = Math.floorDiv(event.number(Column.TS_NS), NANOS_PER_SECOND);
    String venue = event.string(Column.VENUE);
    if (venue != null && data.tradingDays().knows(venue)) {
      return day(venue, second);
    }

    long utcDay = Math.floorDiv(second, 24 * 60 * 60);
    Entry instrument = instrument(event, utcDay);
    String calendar = instrument == null ? null : instrument.text(Field.CALENDAR);
    return calendar != null && data.tradingDays().knows(calendar) ? day(calendar, second) : utcDay;
  }

  private long day(String calendar, long second) {
    LastDay last = lastDays.computeIfAbsent(calendar, unused -> new LastDay());
    if (last.second != second) {
      last.day = data.tradingDays().of(calendar, second).toEpochDay();
      last.second = second;
    }

    return last.day;
  }

  private void nameInstrument(Event event, long day) {
    String symbol = event.string(Column.SYMBOL);
    String canonical;
    if (event.has(Column.ISIN) || event.has(Column.SECURITY_ID)) {
      canonical = byIds(event, day);
    } else if (symbol != null) {
      canonical = bySymbol(event, symbol, day);
    } else {
      return;
    }

    if (canonical == null) {
      event.flag(UNKNOWN_SYMBOL);
    } else if (!canonical.equals(symbol)) {
      change(event, SYMBOL, canonical);
    }
  }

  private @Nullable String byIds(Event event, long day) {
    Entry instrument = instrument(event, day);
    if (instrument == null) {
      return null;
    }

    String isin = event.string(Column.ISIN);
    if (isin != null && !isin.equals(instrument.values().getOrDefault(Field.ISIN, isin))) {
      event.flag(ISIN_MISMATCH);
    }

    return instrument.key();
  }

  private @Nullable String bySymbol(Event event, String symbol, long day) {
    String venue = event.string(Column.VENUE);
    int hash = (symbol.hashCode() + 31 * Objects.hashCode(venue)) * 0x9E3779B9;
    int slot = (hash >>> 16) % CACHED_SYMBOLS;
    Meaning meaning = meanings[slot];
    if (meaning == null
        || meaning.day != day
        || !meaning.symbol.equals(symbol)
        || !Objects.equals(meaning.venue, venue)) {
      Entry instrument = instrument(event, day);
      String key = instrument == null ? null : instrument.key();
      // The decoder's own string, where it will do, makes later comparisons cost nothing.
      meaning = new Meaning(symbol, venue, day, symbol.equals(key) ? symbol : key);
      meanings[slot] = meaning;
    }

    return meaning.canonical;
  }

  private @Nullable Entry instrument(Event event, long day) {
    return data.instruments()
        .find(
            event.string(Column.SYMBOL),
            event.string(Column.ISIN),
            event.string(Column.SECURITY_ID),
            event.string(Column.VENUE),
            day);
  }

  private static void fill(Event event, Change change, @Nullable String value) {
    if (value != null && !event.has(change.column)) {
      change(event, change, value);
    }
  }

  private static void change(Event event, Change change, String value) {
    String decoded = event.string(change.column);
    // A sender over HTTP chooses its own keys, and a map cannot hold one twice.
    if (indexOf(event.strings(Column.EXTRA), change.key) < 0) {
      event.extra(change.key, decoded == null ? "" : decoded);
    }

    event.set(change.column, value);
  }

  private static int indexOf(List<String> extra, String key) {
    for (int i = 0; i < extra.size(); i += 2) {
      if (extra.get(i).equals(key)) {
        return i;
      }
    }

    return -1;
  }
}
