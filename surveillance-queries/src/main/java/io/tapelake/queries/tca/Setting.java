package io.tapelake.queries.tca;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Order;
import io.tapelake.reference.InstrumentTerms;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a parent order is measured in and against: its currency, its feeds and its close. */
final class Setting {
  private final LocalDate date;
  private final String symbol;
  private final ToLongFunction<String> closes;
  private final @Nullable String priceCurrency;
  private final @Nullable String amountCurrency;
  private final boolean currencyAssumed;
  private final BigDecimal unit;
  private final List<Feed> feeds;
  private final long closeNs;

  /** {@code closes} gives a venue's close, or for the empty text the instrument's. */
  Setting(
      LocalDate date,
      String symbol,
      Family family,
      Tape tape,
      @Nullable InstrumentTerms terms,
      ToLongFunction<String> closes) {
    BigDecimal scale = terms == null ? null : terms.priceScale();
    BigDecimal multiplier = terms == null ? null : terms.multiplier();
    String listed = terms == null ? null : terms.currency();
    String stated = family.text(Column.CURRENCY);
    String known = stated == null ? listed : stated;
    String currency = known == null ? assumedCurrency(family, tape) : known;
    this.date = date;
    this.symbol = symbol;
    this.closes = closes;
    this.priceCurrency = currency;
    this.amountCurrency = scale == null || listed == null ? currency : listed;
    this.currencyAssumed = known == null && currency != null;
    this.unit =
        requireNonNullElse(scale, BigDecimal.ONE)
            .multiply(requireNonNullElse(multiplier, BigDecimal.ONE));
    this.feeds =
        tape.feeds().stream()
            .filter(feed -> currency != null && currency.equals(feed.currency()))
            .toList();

    long own = closes.applyAsLong(requireNonNullElse(family.text(Column.VENUE), ""));
    this.closeNs =
        own != Order.NEVER
            ? own
            : feeds.stream().map(Feed::venue).mapToLong(closes).max().orElse(Order.NEVER);
  }

  LocalDate date() {
    return date;
  }

  String symbol() {
    return symbol;
  }

  @Nullable String priceCurrency() {
    return priceCurrency;
  }

  @Nullable String amountCurrency() {
    return amountCurrency;
  }

  boolean isCurrencyAssumed() {
    return currencyAssumed;
  }

  /** What turns a stored price times a quantity into money. */
  BigDecimal unit() {
    return unit;
  }

  /** The symbol's feeds in the order's currency. */
  List<Feed> feeds() {
    return feeds;
  }

  List<Feed> feedsOf(String venue) {
    return feeds.stream().filter(feed -> feed.venue().equals(venue)).toList();
  }

  /** The venue's close, else the order's, else {@link Order#NEVER}. */
  long closeNs(@Nullable String venue) {
    long own = venue == null ? Order.NEVER : closes.applyAsLong(venue);
    return own == Order.NEVER ? closeNs : own;
  }

  /** One symbol may name two companies in two countries, so another venue's feed says nothing. */
  private static @Nullable String assumedCurrency(Family family, Tape tape) {
    String venue = family.text(Column.VENUE);
    List<String> currencies =
        tape.feeds().stream()
            .filter(feed -> venue == null || feed.venue().equals(venue))
            .map(Feed::currency)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    return currencies.size() == 1 ? currencies.get(0) : null;
  }
}
