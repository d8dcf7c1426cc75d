package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.Symbols;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What was traded, and where. */
final class Instruments {
  private static final Set<String> DERIVATIVES = Set.of("FUT", "OPT", "OOF", "MLEG");

  // A root, a month letter and a year, as in ESH5; then perhaps a strike or a second leg.
  private static final Pattern CONTRACT =
      Pattern.compile("[A-Z0-9]{1,5}[FGHJKMNQUVXZ][0-9]{1,2}( [CP][0-9.]{1,12}|-[A-Z0-9]{3,8})?");

  private Instruments() {}

  static void read(Fields fields) {
    Event event = fields.event();
    String id = fields.peek(Tags.SECURITY_ID);
    if (id != null) {
      String source = Objects.requireNonNullElse(fields.peek(Tags.SECURITY_ID_SOURCE), "UNKNOWN");
      String scheme = Codes.ID_SCHEME.getOrDefault(source, source);
      if (scheme.equals("ISIN")) {
        event.set(Column.ISIN, id);
      } else {
        event.set(Column.SECURITY_ID, scheme + ":" + id);
      }

      fields.drop(Tags.SECURITY_ID);
      fields.drop(Tags.SECURITY_ID_SOURCE);
    }

    if (fields.has(Tags.SECURITY_ALT_ID)) {
      readAlternativeIsin(fields);
    }

    String symbol = fields.peek(Tags.SYMBOL);
    if (symbol != null && !symbol.isBlank() && !symbol.equals("[N/A]")) {
      fields.take(Column.SOURCE_SYMBOL, Tags.SYMBOL, symbol);
      event.set(Column.SYMBOL, canonical(fields, symbol));
    }

    fields.text(Column.CURRENCY, Tags.CURRENCY);
  }

  /** Takes the field as the venue, if it has the form of a MIC and no other venue is known. */
  static void venue(Fields fields, int tag) {
    String code = fields.peek(tag);
    if (code != null && isMic(code)) {
      fields.text(Column.VENUE, tag);
      if (code.equals(fields.event().string(Column.VENUE))) {
        fields.drop(tag);
      }
    }
  }

  /** For an instrument that is named only by an id, or null. */
  static @Nullable String standIn(Event event) {
    return event.has(Column.ISIN) ? event.string(Column.ISIN) : event.string(Column.SECURITY_ID);
  }

  private static void readAlternativeIsin(Fields fields) {
    for (int at = 1; at < fields.size() && !fields.event().has(Column.ISIN); at++) {
      if (fields.tagAt(at) == Tags.SECURITY_ALT_ID_SOURCE
          && fields.tagAt(at - 1) == Tags.SECURITY_ALT_ID
          && fields.textAt(at).equals("4")) {
        fields.event().set(Column.ISIN, fields.textAt(at - 1));
      }
    }
  }

  private static String canonical(Fields fields, String symbol) {
    String root = Symbols.canonical(symbol);
    String suffix = fields.peek(Tags.SYMBOL_SUFFIX);
    if (suffix != null && !suffix.isBlank() && !root.endsWith("." + suffix.strip())) {
      root += "." + suffix.strip();
    }

    String type = fields.peek(Tags.SECURITY_TYPE);
    return type != null && DERIVATIVES.contains(type) ? contract(fields, root) : root;
  }

  // Tag 55 often names only the product, and two expiries must never pass for one instrument.
  private static String contract(Fields fields, String root) {
    long strike = fields.peekDecimal(Tags.STRIKE_PRICE);
    boolean hasStrike = strike != 0 && Decimals.fits(strike);
    for (String code : new String[] {root, fields.peek(Tags.SECURITY_DESC)}) {
      if (code != null && CONTRACT.matcher(code).matches() && (!hasStrike || code.contains(" "))) {
        return code;
      }
    }

    StringBuilder name = new StringBuilder(root);
    if (fields.has(Tags.MATURITY_MONTH) && !hasStrike) {
      name.append(' ').append(fields.peek(Tags.MATURITY_MONTH));
    } else if (fields.has(Tags.MATURITY_DATE)) {
      name.append(' ').append(fields.peek(Tags.MATURITY_DATE));
    } else if (fields.has(Tags.MATURITY_MONTH)) {
      String day = Objects.requireNonNullElse(fields.peek(Tags.MATURITY_DAY), "");
      name.append(' ').append(fields.peek(Tags.MATURITY_MONTH));
      name.append(day.length() == 1 ? "0" : "").append(day);
    }

    if (hasStrike) {
      String right = fields.peek(Tags.PUT_OR_CALL);
      name.append(' ').append("0".equals(right) ? "P" : "").append("1".equals(right) ? "C" : "");
      name.append(Decimals.toBigDecimal(strike).toPlainString());
    }

    return name.toString();
  }

  private static boolean isMic(String code) {
    if (code.length() != 4 || code.equals("NONE")) {
      return false;
    }

    for (int i = 0; i < code.length(); i++) {
      char character = code.charAt(i);
      if (!Syntax.isDigit(character) && (character < 'A' || character > 'Z')) {
        return false;
      }
    }

    return true;
  }
}
