package io.tapelake.nasdaq;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Readable names for OUCH's codes, the same as FIX's where both have one. */
final class OuchCodes {
  static final Codes SIDES = new Codes("BUY=B", "SELL=S", "SELL_SHORT=T", "SELL_SHORT_EXEMPT=E");
  static final Codes CAPACITIES =
      new Codes("AGENCY=A", "PRINCIPAL=P", "RISKLESS_PRINCIPAL=R", "OTHER=O");
  static final Codes TIMES_IN_FORCE =
      new Codes("DAY=0", "IOC=3", "GTX=5", "GTD=6", "AFTER_HOURS=E");
  static final Codes LIQUIDITY =
      new Codes("ADDED=AJWkefjg4578N1u29", "REMOVED=Rmdrt6pq3", "AUCTION=OMCLHKi");
  static final Codes CANCEL_REASONS =
      new Codes(
          "USER_REQUESTED=U",
          "IMMEDIATE_OR_CANCEL=I",
          "TIMEOUT=T",
          "SUPERVISORY=S",
          "REGULATORY=D",
          "SELF_MATCH_PREVENTION=Q",
          "SYSTEM=Z",
          "CROSS=C",
          "COLLAR=K",
          "HALTED=H",
          "OPENING_PROTECTION=X",
          "CLOSED=E",
          "POST_ONLY=FG",
          "DIRECT_LISTING=e");

  private static final Codes REJECTS_4_2 =
      new Codes(
          "TEST_MODE=T",
          "HALTED=H",
          "EXCEEDS_LIMIT=Z",
          "UNKNOWN_SYMBOL=S",
          "INVALID_DISPLAY=D",
          "EXCHANGE_CLOSED=C",
          "INVALID_FIRM=L",
          "CLEARING_TIME=M",
          "INVALID_CROSS_ORDER=R",
          "INVALID_PRICE=X",
          "INVALID_MIN_QUANTITY=N",
          "INVALID_MIDPOINT_PRICE=W",
          "OTHER=O",
          "AUCTION_OR_PEG_RULE=oqu",
          "RISK_CONTROL=abcdefghijklmn");
  private static final List<String> REJECTS_5_0 =
      List.of(
          """
          NO_QUOTE EXCHANGE_CLOSED INVALID_DISPLAY INVALID_MAX_FLOOR INVALID_PEG_TYPE FAT_FINGER
          HALTED ISO_NOT_ALLOWED INVALID_SIDE PROCESSING_ERROR ALREADY_PENDING INVALID_FIRM
          INVALID_MIN_QUANTITY NO_CLOSING_REFERENCE OTHER CANCEL_NOT_ALLOWED PEGGING_NOT_ALLOWED
          CROSSED_MARKET INCORRECT_QUANTITY INVALID_CROSS_ORDER REPLACE_NOT_ALLOWED
          ROUTING_NOT_ALLOWED UNKNOWN_SYMBOL TEST_MODE LATE_ON_CLOSE_PRICE RETAIL_NOT_ALLOWED
          INVALID_MIDPOINT_PRICE INVALID_DESTINATION INVALID_PRICE EXCEEDS_LIMIT
          EXCEEDS_NOTIONAL_LIMIT
          """
              .strip()
              .split("\\s+", -1));
  private static final int LAST_RISK_CONTROL = 42;

  private OuchCodes() {}

  static @Nullable String rejectReason(OuchVersion version, int code) {
    if (version == OuchVersion.V4_2) {
      return REJECTS_4_2.name(code);
    }

    if (code < 1 || code > LAST_RISK_CONTROL) {
      return null;
    }

    return code <= REJECTS_5_0.size() ? REJECTS_5_0.get(code - 1) : "RISK_CONTROL";
  }
}
