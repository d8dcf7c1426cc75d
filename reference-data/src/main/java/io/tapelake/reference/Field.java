package io.tapelake.reference;

import java.util.Locale;

/** A column of reference data, in a CSV file and in its table. */
enum Field {
  ACCOUNT(Type.ID, "The account, as orders name it", "accountid accountno accountnumber acct"),
  OWNER(Type.ID, "The beneficial owner", "beneficialowner ownerid"),
  TRADER(Type.ID, "The trader of orders that name none", "traderid"),
  DESK(Type.ID, "The desk of orders that name none", "deskid"),
  ACCOUNT_TYPE(Type.CODE, "HOUSE, CLIENT, STAFF or OMNIBUS", "type kind"),

  SYMBOL(Type.ID, "The canonical symbol", "ticker instrument"),
  ALIASES(Type.IDS, "Other spellings, each perhaps for one venue, as in BA@XLON", "alias"),
  ISIN(Type.CODE, "The instrument's ISIN", "isincode"),
  SECURITY_IDS(Type.IDS, "Other ids, as SCHEME:value", "securityid"),
  CUSIP(Type.SECURITY_ID, "", ""),
  SEDOL(Type.SECURITY_ID, "", ""),
  RIC(Type.SECURITY_ID, "", ""),
  CURRENCY(Type.CODE, "The unit of a price times price_scale; GBp is pence", "ccy"),
  TICK_SIZE(Type.NUMBER, "The least step of a price times price_scale", "tick mintick"),
  MULTIPLIER(Type.NUMBER, "Units of the underlying in one contract", "contractmultiplier"),
  PRICE_SCALE(Type.NUMBER, "The factor that makes a stored price a real one", "displayfactor"),

  CALENDAR(Type.CODE, "A venue's MIC, or another name for a calendar", ""),
  ZONE(Type.CODE, "The time zone of the times and dates", "timezone tz"),
  ROLL_TIME(Type.TIME, "When the next trading day starts; null for midnight", "roll"),
  OPEN_TIME(Type.TIME, "When trading opens", "open opens"),
  CLOSE_TIME(Type.TIME, "When trading closes", "close closes"),
  HALF_DAY_CLOSE(Type.TIME, "When trading closes on a half day", "earlyclose"),
  WEEKEND(Type.WEEKDAYS, "The days of the week that are never trading days", ""),
  HOLIDAYS(Type.DATES, "Other days that are not trading days", "holiday"),
  HALF_DAYS(Type.DATES, "Trading days that close early", "halfday"),

  VALID_FROM(
      Type.DATE,
      "The first trading day on which the row holds",
      "from start startdate effectivefrom effectivedate"),
  VALID_TO(
      Type.DATE,
      "The last trading day on which the row holds",
      "to end enddate effectiveto validuntil");

  enum Type {
    ID,
    CODE,
    NUMBER,
    TIME,
    DATE,
    IDS,
    DATES,
    WEEKDAYS,
    /** Read from a column of its own, and stored among {@link Field#SECURITY_IDS}. */
    SECURITY_ID;

    boolean isList() {
      return this == IDS || this == DATES || this == WEEKDAYS;
    }
  }

  private final Type type;
  private final String description;
  private final String headings;

  Field(Type type, String description, String otherHeadings) {
    this.type = type;
    this.description = description;
    this.headings = " " + columnName().replace("_", "") + " " + otherHeadings + " ";
  }

  String columnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  Type type() {
    return type;
  }

  String description() {
    return description;
  }

  /** The heading has only lower-case letters and digits. */
  boolean answersTo(String heading) {
    return !heading.isEmpty() && headings.contains(" " + heading + " ");
  }
}
