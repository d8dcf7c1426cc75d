package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What tells one message from another, using only what the message itself says. The other columns
 * depend on what was loaded before it, and on the reference data of that moment.
 */
final class Identity {
  private static final Column[] ITCH = {
    Column.MESSAGE_TYPE, Column.TS_NS, Column.STOCK_LOCATE, Column.TRACKING_NUMBER,
    Column.ORDER_REFERENCE, Column.PREVIOUS_ORDER_REFERENCE, Column.MATCH_NUMBER, Column.STATUS,
    Column.CROSS_TYPE, Column.PAIRED_QUANTITY, Column.NEAR_PRICE, Column.FAR_PRICE
  };
  private static final Column[] SIZE = {Column.QUANTITY};
  private static final Column[] TERMS = {Column.QUANTITY, Column.PRICE};
  private static final Column[] WHOLE = {
    Column.QUANTITY, Column.PRICE, Column.SIDE, Column.SOURCE_SYMBOL, Column.PARTICIPANT
  };
  private static final Column[] TRADE = {
    Column.SENDER, Column.TARGET, Column.MESSAGE_TYPE, Column.EXEC_ID, Column.CUMULATIVE_QUANTITY
  };
  private static final Column[] NO_TRADE = {Column.CLIENT_ORDER_ID, Column.EVENT_TYPE};

  // The letters of the ITCH messages that take some of their columns from an earlier order.
  private static final long DELETE = Fields.hash("D");
  private static final long EXECUTE = Fields.hash("E");
  private static final long CANCEL = Fields.hash("X");
  private static final long EXECUTE_AT_PRICE = Fields.hash("C");
  private static final long REPLACE = Fields.hash("U");
  private static final long BREAK = Fields.hash("B");

  private static final Set<Long> TRADES =
      Stream.of("FILL", "BUST", "CORRECTION", "STATUS", "TRADE_REPORT")
          .map(Fields::hash)
          .collect(Collectors.toUnmodifiableSet());

  private static final Pattern FRAMING = Pattern.compile("(?<=\\x01)(9|10)=[^\\x01]*");
  private static final Pattern RESENT = Pattern.compile("\\x01(43|97)=Y\\x01");
  private static final Pattern TRADE_AMOUNTS = Pattern.compile("\\x01(31|32)=([^\\x01]*)");
  private static final Pattern ORDER_AMOUNTS = Pattern.compile("\\x01(38|44)=([^\\x01]*)");
  private static final Pattern ZEROS = Pattern.compile("\\.0*$|(?<=\\.[0-9]{0,20}[1-9])0+$");

  private Identity() {}

  /** Never 0. */
  static long of(EventTable table, Fields row) {
    long hash = table == EventTable.MARKET_DATA ? itch(row) : raw(table, row);
    return hash == 0 ? 1 : hash;
  }

  /** What a FIX message shares with its resends, or 0 for any other row. */
  static long content(EventTable table, Fields row) {
    String message = table == EventTable.ORDERS ? fix(row) : null;
    if (message == null) {
      return 0;
    }

    long hash = mix(1, row, TRADE);
    boolean isTrade = row.has(Column.EXEC_ID) && TRADES.contains(row.value(Column.EVENT_TYPE));
    // From the message, as a resent fill may be stored as a STATUS, which has no price or size.
    Matcher amounts = (isTrade ? TRADE_AMOUNTS : ORDER_AMOUNTS).matcher(message);
    while (amounts.find()) {
      hash += Fields.hash(amounts.group(1) + "=" + ZEROS.matcher(amounts.group(2)).replaceAll(""));
    }

    return isTrade ? hash : mix(hash, row, NO_TRADE);
  }

  static boolean isResent(Fields row) {
    String message = fix(row);
    return message != null && RESENT.matcher(message).find();
  }

  private static long itch(Fields row) {
    long hash = mix(0, row, ITCH);
    long type = row.value(Column.MESSAGE_TYPE);
    if (type == DELETE || type == BREAK) {
      return hash;
    } else if (type == EXECUTE || type == CANCEL) {
      return mix(hash, row, SIZE);
    }

    return mix(hash, row, type == EXECUTE_AT_PRICE || type == REPLACE ? TERMS : WHOLE);
  }

  // Two logs of one FIX message can differ in its length, checksum, separator and encoding.
  private static long raw(EventTable table, Fields row) {
    String message = table == EventTable.ORDERS ? fix(row) : null;
    if (message == null) {
      return row.value(Column.RAW) + Fields.hash(table.tableName());
    }

    String body = FRAMING.matcher(message).replaceAll("").replace("^A", "");
    StringBuilder plain = new StringBuilder(body.length());
    for (int i = 0; i < body.length(); i++) {
      char c = body.charAt(i);
      if (c >= ' ' && c <= '~' && c != '|' && c != ';') {
        plain.append(c);
      }
    }

    return HASH.hashCharsToLong(plain);
  }

  private static @Nullable String fix(Fields row) {
    byte[] raw = row.bytes(Column.RAW);
    return raw != null && raw.length > 1 && raw[0] == '8' && raw[1] == '='
        ? new String(raw, StandardCharsets.ISO_8859_1)
        : null;
  }

  private static long mix(long start, Fields row, Column[] columns) {
    long hash = start;
    for (int i = 0; i < columns.length; i++) {
      if (row.has(columns[i])) {
        hash = HASH.hashLongLongToLong(hash + i, row.value(columns[i]));
      }
    }

    return hash;
  }
}
