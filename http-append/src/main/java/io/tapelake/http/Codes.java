package io.tapelake.http;

import io.tapelake.events.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that each coded column may take. They are those that FIX gives. */
final class Codes {
  private static final Map<Column, List<String>> CODES =
      Map.of(
          Column.EVENT_TYPE,
          Arrays.stream(EventType.values()).map(EventType::name).toList(),
          Column.SIDE,
          words(
              """
              BUY SELL BUY_MINUS SELL_PLUS SELL_SHORT SELL_SHORT_EXEMPT UNDISCLOSED CROSS
              CROSS_SHORT CROSS_SHORT_EXEMPT AS_DEFINED OPPOSITE SUBSCRIBE REDEEM LEND BORROW
              """),
          Column.ORDER_TYPE,
          words(
              """
              MARKET LIMIT STOP STOP_LIMIT MARKET_ON_CLOSE WITH_OR_WITHOUT LIMIT_OR_BETTER
              LIMIT_WITH_OR_WITHOUT ON_BASIS ON_CLOSE LIMIT_ON_CLOSE FOREX_MARKET PREVIOUSLY_QUOTED
              PREVIOUSLY_INDICATED FOREX_LIMIT FOREX_SWAP FOREX_PREVIOUSLY_QUOTED FUNARI
              MARKET_IF_TOUCHED MARKET_TO_LIMIT PREVIOUS_FUND_VALUATION NEXT_FUND_VALUATION PEGGED
              COUNTER_ORDER_SELECTION
              """),
          Column.TIME_IN_FORCE,
          words("DAY GTC AT_OPEN IOC FOK GTX GTD AT_CLOSE THROUGH_CROSSING AT_CROSSING"),
          Column.ORDER_STATUS,
          words(
              """
              NEW PARTIALLY_FILLED FILLED DONE_FOR_DAY CANCELED REPLACED PENDING_CANCEL STOPPED
              REJECTED SUSPENDED PENDING_NEW CALCULATED EXPIRED ACCEPTED_FOR_BIDDING PENDING_REPLACE
              """),
          Column.CAPACITY,
          words("AGENCY PROPRIETARY INDIVIDUAL PRINCIPAL RISKLESS_PRINCIPAL AGENT_FOR_MEMBER"),
          Column.LIQUIDITY,
          words("ADDED REMOVED ROUTED AUCTION"),
          Column.INITIATOR,
          words("CLIENT VENUE"));

  private Codes() {}

  /** The column's codes, or none if it holds free text. */
  static List<String> of(Column column) {
    return CODES.getOrDefault(column, List.of());
  }

  /** The code that the text spells in either case, or null. */
  static @Nullable String find(Column column, String text) {
    List<String> codes = of(column);
    int index = codes.indexOf(text.toUpperCase(Locale.ROOT));
    return index < 0 ? null : codes.get(index);
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+", -1));
  }
}
