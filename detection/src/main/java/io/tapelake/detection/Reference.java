package io.tapelake.detection;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What the rules need to know beyond events. An engine asks each question once for a symbol and a
 * trading date, and keeps the answer in its state, so a load during the day reaches it the next day
 * or in a replay.
 */
public interface Reference {
  /** Knows nothing: each account is its own owner. */
  Reference NONE = new Reference() {};

  /** The account as it was on that date, or null if it is unknown. */
  default @Nullable Account account(String account, LocalDate date) {
    return null;
  }

  /** The instrument as it was on that date, or null if it is unknown. */
  default @Nullable Instrument instrument(String symbol, LocalDate date) {
    return null;
  }

  /** When continuous trading ends on that date, in nanoseconds since the UTC epoch. */
  default OptionalLong closeNs(String symbol, @Nullable String venue, LocalDate date) {
    return OptionalLong.empty();
  }

  /** Whose money an account holds. */
  enum AccountType {
    HOUSE,
    CLIENT,
    STAFF,
    /** Many clients, so its orders are never taken to share an owner. */
    OMNIBUS,
    UNKNOWN
  }

  /**
   * Who is behind an account.
   *
   * @param owner the beneficial owner, or null if that is the account itself
   * @param desk for orders that name none
   */
  record Account(@Nullable String owner, AccountType type, @Nullable String desk) {}

  /**
   * An instrument's terms, each null where unknown.
   *
   * @param tickSize of the real price
   * @param priceScale the factor that turns a stored price into a real one
   */
  record Instrument(
      @Nullable BigDecimal tickSize,
      @Nullable BigDecimal multiplier,
      @Nullable BigDecimal priceScale,
      @Nullable String currency) {}
}
