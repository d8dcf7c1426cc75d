package io.tapelake.events;

/** What a column holds. The first six are carried as 64-bit numbers. */
public enum ColumnType {
  LONG,
  INT,
  /** {@code decimal(18,8)}, carried as its unscaled value. See {@link Decimals}. */
  DECIMAL,
  /** Days since 1970-01-01. */
  DATE,
  /** Microseconds since the UTC epoch. */
  TIMESTAMP,
  /** 0 or 1. */
  BOOLEAN,
  STRING,
  BYTES,
  /** A list of strings. Never null: no entries is an empty list. */
  LIST,
  /** A map of strings to strings. Never null: no entries is an empty map. */
  MAP;

  public boolean isNumber() {
    return compareTo(BOOLEAN) <= 0;
  }

  public boolean isRepeated() {
    return this == LIST || this == MAP;
  }

  /** Whether a column of this type can store the number unchanged. */
  boolean holds(long number) {
    return switch (this) {
      case LONG, TIMESTAMP -> true;
      case INT, DATE -> number == (int) number;
      case DECIMAL -> Decimals.fits(number);
      case BOOLEAN -> number == 0 || number == 1;
      case STRING, BYTES, LIST, MAP -> false;
    };
  }
}
