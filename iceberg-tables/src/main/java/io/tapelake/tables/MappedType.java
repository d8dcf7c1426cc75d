package io.tapelake.tables;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.TapelakeException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The type of a {@link MappedColumn}. Immutable. */
public final class MappedType {
  private static final Pattern DECIMAL =
      Pattern.compile("decimal ?\\( ?([0-9]{1,3}) ?, ?([0-9]{1,3}) ?\\)");
  private static final int INT_DIGITS = 9;

  private final Type.PrimitiveType type;

  private MappedType(Type.PrimitiveType type) {
    this.type = type;
  }

  /**
   * Reads a type's name, in any case.
   *
   * @throws TapelakeException if there is no such type
   */
  public static MappedType parse(String text) {
    String name = text.strip().toLowerCase(Locale.ROOT);
    return new MappedType(
        switch (name) {
          case "string", "varchar" -> Types.StringType.get();
          case "int", "integer" -> Types.IntegerType.get();
          case "long", "bigint" -> Types.LongType.get();
          case "decimal" -> Types.DecimalType.of(Decimals.PRECISION, Decimals.SCALE);
          case "boolean" -> Types.BooleanType.get();
          case "date" -> Types.DateType.get();
          case "timestamp" -> Types.TimestampType.withZone();
          default -> decimal(name);
        });
  }

  /** What the writer fills a column of this Iceberg type with, or null if it cannot. */
  static @Nullable MappedType of(Type type) {
    // Another engine may have widened a decimal further. Readers widen what is written here too.
    if (type instanceof Types.DecimalType decimal && decimal.scale() <= Decimals.PRECISION) {
      int precision = Math.min(decimal.precision(), Decimals.PRECISION);
      return new MappedType(Types.DecimalType.of(precision, decimal.scale()));
    }

    return switch (type.typeId()) {
      case STRING, INTEGER, LONG, BOOLEAN, DATE -> new MappedType(type.asPrimitiveType());
      default ->
          type.equals(Types.TimestampType.withZone())
              ? new MappedType(type.asPrimitiveType())
              : null;
    };
  }

  /** Any Iceberg type, written as {@link #parse} would take it. */
  static String nameOf(Type type) {
    return type.equals(Types.TimestampType.withZone())
        ? "timestamp"
        : type.toString().replace(" ", "");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MappedType mapped && type.equals(mapped.type);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return nameOf(type);
  }

  Type.PrimitiveType iceberg() {
    return type;
  }

  boolean isText() {
    return type.typeId() == Type.TypeID.STRING;
  }

  /** Why a column of this type cannot be given the other, or null if it can. */
  @Nullable String obstacleTo(MappedType wider) {
    if (TypeUtil.isPromotionAllowed(type, wider.type)) {
      return null;
    }

    if (isText() || TypeUtil.isPromotionAllowed(wider.type, type)) {
      return "that narrows it, and stored values might not fit";
    }

    return "stored files would have to be rewritten. Only int to long, and a decimal to more digits"
        + " with the same scale, leave them readable";
  }

  /** A column of {@code market_data} that Parquet stores in the same way. */
  Column carrier() {
    if (type instanceof Types.DecimalType decimal) {
      return decimal.precision() <= INT_DIGITS ? Column.STOCK_LOCATE : Column.PRICE;
    }

    return switch (type.typeId()) {
      case STRING -> Column.STATUS;
      case INTEGER, DATE -> Column.STOCK_LOCATE;
      case BOOLEAN -> Column.PRINTABLE;
      default -> Column.SEQUENCE;
    };
  }

  private static Types.DecimalType decimal(String name) {
    Matcher decimal = DECIMAL.matcher(name);
    if (!decimal.matches()) {
      throw new TapelakeException(
          "Cannot use the type %s: use string, int, long, decimal, decimal(P,S), boolean, date or timestamp."
              .formatted(MappedColumn.quoted(name)));
    }

    int precision = Integer.parseInt(decimal.group(1));
    int scale = Integer.parseInt(decimal.group(2));
    if (precision < 1 || precision > Decimals.PRECISION || scale > precision) {
      throw new TapelakeException(
          "Cannot use the type '%s': a decimal has 1 to %d digits, and no more than that after the point."
              .formatted(name, Decimals.PRECISION));
    }

    return Types.DecimalType.of(precision, scale);
  }
}
