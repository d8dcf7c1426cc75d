package io.tapelake.reference;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.tables.Lake;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Answers questions from the reference data as it was when read. Immutable. */
public final class Reference {
  /** The columns of a stored order that {@link #knowsInstrument} and {@link #knowsAccount} use. */
  public static final List<Column> COLUMNS =
      List.of(
          Column.TRADING_DATE,
          Column.ACCOUNT,
          Column.SYMBOL,
          Column.ISIN,
          Column.SECURITY_ID,
          Column.VENUE);

  private final ReferenceData data;

  Reference(ReferenceData data) {
    this.data = data;
  }

  /** Knows only the built-in venues' calendars. */
  public static Reference builtIn() {
    return new Reference(ReferenceData.BUILT_IN);
  }

  /** Reads these kinds, and takes the others as never loaded. */
  public static Reference read(Lake lake, ReferenceKind... kinds) {
    ReferenceData data = ReferenceData.BUILT_IN;
    for (ReferenceKind kind : kinds) {
      Table table = ReferenceTables.find(lake, kind);
      if (table != null && table.currentSnapshot() != null) {
        data = data.with(kind, ReferenceTables.read(table, kind).timelines());
      }
    }
    return new Reference(data);
  }

  /** The same data, with one kind taken from these rows of its table, as of a past commit. */
  public Reference with(ReferenceKind kind, Iterable<Record> rows) {
    return new Reference(data.with(kind, ReferenceTables.read(rows, kind).timelines()));
  }

  /** Gives the lake's data as a background thread last read it, at most 30 seconds ago. */
  public static Supplier<Reference> following(Lake lake) {
    ReferenceWatch watch = ReferenceWatch.of(lake);
    return () -> new Reference(watch.get());
  }

  public @Nullable AccountTerms account(String account, LocalDate date) {
    Entry entry = Entry.on(data.accounts().get(account), date.toEpochDay());
    return entry == null
        ? null
        : new AccountTerms(
            entry.text(Field.OWNER), entry.text(Field.ACCOUNT_TYPE), entry.text(Field.DESK));
  }

  /** Takes a canonical symbol. */
  public @Nullable InstrumentTerms instrument(String symbol, LocalDate date) {
    Entry entry = data.instruments().named(symbol, date.toEpochDay());
    return entry == null
        ? null
        : new InstrumentTerms(
            (BigDecimal) entry.values().get(Field.TICK_SIZE),
            (BigDecimal) entry.values().get(Field.MULTIPLIER),
            (BigDecimal) entry.values().get(Field.PRICE_SCALE),
            entry.text(Field.CURRENCY));
  }

  /** Takes a canonical symbol. */
  public @Nullable String isin(String symbol, LocalDate date) {
    Entry entry = data.instruments().named(symbol, date.toEpochDay());
    return entry == null ? null : entry.text(Field.ISIN);
  }

  /** When trading ends by the venue's calendar, else the instrument's, or null if neither says. */
  public @Nullable Instant close(String symbol, @Nullable String venue, LocalDate date) {
    Entry instrument = data.instruments().named(symbol, date.toEpochDay());
    String calendar = instrument == null ? null : instrument.text(Field.CALENDAR);
    Instant close = venue == null ? null : MarketHours.close(data.tradingDays(), venue, date);
    return close != null || calendar == null
        ? close
        : MarketHours.close(data.tradingDays(), calendar, date);
  }

  public boolean hasAccounts() {
    return !data.accounts().isEmpty();
  }

  public boolean hasInstruments() {
    return !data.instruments().isEmpty();
  }

  /** Whether the order's account is listed for its trading date. */
  public boolean knowsAccount(Event order) {
    String account = order.string(Column.ACCOUNT);
    return account != null && Entry.on(data.accounts().get(account), day(order)) != null;
  }

  /** Whether the order's symbol or one of its ids names an instrument on its trading date. */
  public boolean knowsInstrument(Event order) {
    return data.instruments()
            .find(
                order.string(Column.SYMBOL),
                order.string(Column.ISIN),
                order.string(Column.SECURITY_ID),
                order.string(Column.VENUE),
                day(order))
        != null;
  }

  public boolean knowsCalendar(String calendar) {
    return data.tradingDays().knows(calendar);
  }

  /** When the calendar's present session opened, or null if its market is closed. */
  public @Nullable Instant openSince(String calendar, Instant now) {
    return MarketHours.openSince(data.tradingDays(), calendar, now);
  }

  private static long day(Event order) {
    return order.has(Column.TRADING_DATE) ? order.number(Column.TRADING_DATE) : Entry.LATEST;
  }
}
