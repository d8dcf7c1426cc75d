package io.tapelake.fix;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.StringTokenizer;

/** Readable names for FIX's codes. */
final class Codes {
  static final Map<String, String> SIDE =
      names(
          """
          1=BUY 2=SELL 3=BUY_MINUS 4=SELL_PLUS 5=SELL_SHORT 6=SELL_SHORT_EXEMPT 7=UNDISCLOSED
          8=CROSS 9=CROSS_SHORT A=CROSS_SHORT_EXEMPT B=AS_DEFINED C=OPPOSITE D=SUBSCRIBE E=REDEEM
          F=LEND G=BORROW
          """);
  static final Map<String, String> ORDER_TYPE =
      names(
          """
          1=MARKET 2=LIMIT 3=STOP 4=STOP_LIMIT 5=MARKET_ON_CLOSE 6=WITH_OR_WITHOUT
          7=LIMIT_OR_BETTER 8=LIMIT_WITH_OR_WITHOUT 9=ON_BASIS A=ON_CLOSE B=LIMIT_ON_CLOSE
          C=FOREX_MARKET D=PREVIOUSLY_QUOTED E=PREVIOUSLY_INDICATED F=FOREX_LIMIT G=FOREX_SWAP
          H=FOREX_PREVIOUSLY_QUOTED I=FUNARI J=MARKET_IF_TOUCHED K=MARKET_TO_LIMIT
          L=PREVIOUS_FUND_VALUATION M=NEXT_FUND_VALUATION P=PEGGED Q=COUNTER_ORDER_SELECTION
          """);
  static final Map<String, String> TIME_IN_FORCE =
      names(
          """
          0=DAY 1=GTC 2=AT_OPEN 3=IOC 4=FOK 5=GTX 6=GTD 7=AT_CLOSE 8=THROUGH_CROSSING
          9=AT_CROSSING
          """);
  static final Map<String, String> ORDER_STATUS =
      names(
          """
          0=NEW 1=PARTIALLY_FILLED 2=FILLED 3=DONE_FOR_DAY 4=CANCELED 5=REPLACED 6=PENDING_CANCEL
          7=STOPPED 8=REJECTED 9=SUSPENDED A=PENDING_NEW B=CALCULATED C=EXPIRED
          D=ACCEPTED_FOR_BIDDING E=PENDING_REPLACE
          """);
  static final Map<String, String> CAPACITY =
      names(
          """
          A=AGENCY G=PROPRIETARY I=INDIVIDUAL P=PRINCIPAL R=RISKLESS_PRINCIPAL W=AGENT_FOR_MEMBER
          """);
  static final Map<String, String> RULE_80A =
      names("A=AGENCY I=INDIVIDUAL P=PRINCIPAL W=AGENT_FOR_MEMBER");
  static final Map<String, String> LIQUIDITY = names("1=ADDED 2=REMOVED 3=ROUTED 4=AUCTION");
  static final Map<String, String> AGGRESSOR = names("Y=REMOVED N=ADDED");
  static final Map<String, String> ORDER_REJECT =
      names(
          """
          0=BROKER_OPTION 1=UNKNOWN_SYMBOL 2=EXCHANGE_CLOSED 3=EXCEEDS_LIMIT 4=TOO_LATE
          5=UNKNOWN_ORDER 6=DUPLICATE_ORDER 7=DUPLICATE_OF_VERBAL_ORDER 8=STALE_ORDER
          9=TRADE_ALONG_REQUIRED 10=INVALID_INVESTOR 11=UNSUPPORTED_CHARACTERISTIC
          12=SURVEILLANCE_OPTION 13=INCORRECT_QUANTITY 14=INCORRECT_ALLOCATED_QUANTITY
          15=UNKNOWN_ACCOUNT 16=PRICE_OUTSIDE_BAND 18=INVALID_PRICE_INCREMENT 99=OTHER
          """);
  static final Map<String, String> CANCEL_REJECT =
      names(
          """
          0=TOO_LATE 1=UNKNOWN_ORDER 2=BROKER_OPTION 3=ALREADY_PENDING 4=MASS_CANCEL_FAILED
          5=MODIFICATION_TIME_MISMATCH 6=DUPLICATE_ORDER 7=PRICE_EXCEEDS_CURRENT
          8=PRICE_OUTSIDE_BAND 18=INVALID_PRICE_INCREMENT 99=OTHER
          """);
  static final Map<String, String> BUSINESS_REJECT =
      names(
          """
          0=OTHER 1=UNKNOWN_ID 2=UNKNOWN_SYMBOL 3=UNSUPPORTED_MESSAGE 4=APPLICATION_UNAVAILABLE
          5=MISSING_FIELD 6=NOT_AUTHORIZED 7=FIRM_UNAVAILABLE 18=INVALID_PRICE_INCREMENT
          """);
  static final Map<String, String> RESTATEMENT =
      names(
          """
          0=CORPORATE_ACTION 1=RENEWAL 2=VERBAL_CHANGE 3=REPRICING 4=BROKER_OPTION
          5=PARTIAL_DECLINE 6=TRADING_HALT 7=SYSTEM_FAILURE 8=MARKET_OPTION 9=NOT_BEST
          10=WAREHOUSE_RECAP 11=PEG_REFRESH 99=OTHER
          """);
  static final Map<String, String> ID_SCHEME =
      names(
          """
          1=CUSIP 2=SEDOL 3=QUIK 4=ISIN 5=RIC 6=CURRENCY 7=COUNTRY 8=EXCHANGE 9=CTA A=BLOOMBERG
          B=WERTPAPIER C=DUTCH D=VALOREN E=SICOVAM F=BELGIAN G=COMMON H=CLEARING_HOUSE I=FPML
          J=OPRA K=FPML_URL L=LETTER_OF_CREDIT M=MARKETPLACE
          """);
  static final Map<String, String> VERSION =
      names(
          """
          2=FIX.4.0 3=FIX.4.1 4=FIX.4.2 5=FIX.4.3 6=FIX.4.4 7=FIX.5.0 8=FIX.5.0SP1 9=FIX.5.0SP2
          """);

  private Codes() {}

  private static Map<String, String> names(String pairs) {
    Map<String, String> names = new HashMap<>();
    StringTokenizer words = new StringTokenizer(pairs, "= \n");
    while (words.hasMoreTokens()) {
      // Interned, so that they equal a message's codes and the literals at a glance.
      names.put(words.nextToken().intern(), words.nextToken().intern());
    }

    // Map.copyOf would cost a division for each look-up.
    return Collections.unmodifiableMap(names);
  }
}
