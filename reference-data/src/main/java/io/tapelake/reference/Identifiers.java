package io.tapelake.reference;

import io.tapelake.events.Symbols;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads names and ids, and refuses those that a spreadsheet has damaged. */
final class Identifiers {
  private static final String MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";
  private static final Pattern ERROR =
      Pattern.compile("#(N/A|NV|SPILL!|NULL!|NUM!|REF!|VALUE!|DIV/0!|NAME\\?|#+)|Err:[0-9]{3}");
  // 92343E102 is a CUSIP: a spreadsheet's exponent has a sign, or follows a fraction.
  private static final Pattern NUMBER =
      Pattern.compile(
          "[0-9]([.,][0-9]+)?[eE]\\+[0-9]+|[0-9][.,][0-9]+[eE][0-9]+|[0-9]+[.,]00?"
              + "|[0-9]{1,3}(,[0-9]{3})+");
  private static final Pattern DATE =
      Pattern.compile("[0-9]{1,2}-" + MONTH + "(-[0-9]{2,4})?|" + MONTH + "-[0-9]{2}");
  private static final Pattern UNKNOWN = Pattern.compile("(?i)na|nan|unknown|tb[acd]|\\?+");
  private static final Pattern ISIN = Pattern.compile("[A-Z]{2}[A-Z0-9]{9}[0-9]");
  private static final Pattern SECURITY_ID = Pattern.compile("[A-Za-z0-9_]+ ?:.+");
  private static final Pattern AT_VENUE = Pattern.compile(".+@[A-Z0-9]{4}");
  private static final int VENUE_LENGTH = 4;

  private Identifiers() {}

  static String text(Cell cell) {
    String text = cell.text();
    if (cell.literal()) {
      return text;
    }

    if (ERROR.matcher(text).matches()) {
      throw cell.refusal("is a spreadsheet's error. Correct the cell, or empty it");
    }

    if (text.indexOf(0xFFFD) >= 0) {
      throw cell.refusal("has lost a character to a change of encoding. Type it again");
    }

    if (NUMBER.matcher(text).matches() || DATE.matcher(text).matches()) {
      throw cell.refusal(
          "looks like an id that a spreadsheet took for a number or a date. Format the column as"
              + " text and enter it again or, if it is right, write it as =\""
              + text
              + "\"");
    }

    return text;
  }

  static String owner(Cell cell) {
    if (!cell.literal() && UNKNOWN.matcher(cell.text()).matches()) {
      throw cell.refusal(
          "would be one owner of every account that says so. Leave the cell empty or, if it is a"
              + " name, write it as =\""
              + cell.text()
              + "\"");
    }

    return text(cell);
  }

  /** Spelt as decoders spell it. */
  static String alias(Cell cell) {
    String alias = text(cell);
    int at = venueMark(alias);
    return at < 0
        ? Symbols.canonical(alias)
        : Symbols.canonical(alias.substring(0, at)) + alias.substring(at);
  }

  /** Where the {@code @} of a name such as {@code BA@XLON} is, or -1. */
  static int venueMark(String name) {
    int at = name.length() - VENUE_LENGTH - 1;
    return at > 0 && name.charAt(at) == '@' && AT_VENUE.matcher(name).matches() ? at : -1;
  }

  static String isin(Cell cell) {
    String isin = text(cell).toUpperCase(Locale.ROOT);
    if (!ISIN.matcher(isin).matches() || !hasCheckDigit(isin)) {
      throw cell.refusal("is not an ISIN of 12 characters with the right check digit. Correct it");
    }

    return isin;
  }

  /** As {@code SCHEME:value}, the form of the column {@code security_id}. */
  static String securityId(Cell cell) {
    String text = text(cell);
    if (cell.field() == Field.RIC) {
      return "RIC:" + text;
    }

    if (cell.field() == Field.CUSIP || cell.field() == Field.SEDOL) {
      int length = cell.field() == Field.CUSIP ? 9 : 7;
      if (text.length() != length) {
        throw cell.refusal(
            "does not have %d characters. If zeros were dropped, format the column as text"
                .formatted(length));
      }

      return cell.field().name() + ":" + text.toUpperCase(Locale.ROOT);
    }

    if (!SECURITY_ID.matcher(text).matches()) {
      throw cell.refusal("names no scheme. Write it like EXCHANGE:12345 or CUSIP:037833100");
    }

    int colon = text.indexOf(':');
    String scheme = text.substring(0, colon).strip().toUpperCase(Locale.ROOT);
    if (scheme.equals("ISIN")) {
      throw cell.refusal("is an ISIN. Put it in the column isin");
    }

    return scheme + ":" + text.substring(colon + 1).strip();
  }

  // ISO 6166: Luhn's sum, with A to Z as 10 to 35.
  private static boolean hasCheckDigit(String isin) {
    StringBuilder digits = new StringBuilder();
    isin.chars().forEach(character -> digits.append(Character.digit(character, 36)));
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int term = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
      sum += term / 10 + term % 10;
    }

    return sum % 10 == 0;
  }
}
