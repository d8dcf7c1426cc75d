package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;

/** A comparison of a column with a value. As in SQL, a null passes none. */
public record RowFilter(String column, String operator, String value) {
  private static final Pattern FORM =
      Pattern.compile("\\s*([^\\s<>=!]+)\\s*(<=|>=|!=|<>|=|<|>)\\s*(.*)", Pattern.DOTALL);
  private static final Map<String, Operation> OPERATIONS =
      Map.of(
          "=", Operation.EQ,
          "!=", Operation.NOT_EQ,
          "<>", Operation.NOT_EQ,
          "<", Operation.LT,
          "<=", Operation.LT_EQ,
          ">", Operation.GT,
          ">=", Operation.GT_EQ);

  /** Reads a filter such as {@code price>=10.5} or {@code side='BUY'}. */
  public static RowFilter parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || parts.group(3).startsWith("=")) {
      throw new TapelakeException(
          "Cannot read the filter '%s': write a column, one of = != < <= > >=, and a value."
              .formatted(text));
    }

    String value = parts.group(3).strip();
    boolean isQuoted = value.length() > 1 && value.startsWith("'") && value.endsWith("'");
    return new RowFilter(
        parts.group(1), parts.group(2), isQuoted ? value.substring(1, value.length() - 1) : value);
  }

  static NestedField column(Table table, String name) {
    NestedField field = table.schema().asStruct().field(name);
    if (field == null) {
      throw new TapelakeException(
          "Cannot find column %s in table %s, which has %s."
              .formatted(
                  name,
                  table.name(),
                  table.schema().columns().stream().map(NestedField::name).toList()));
    }

    return field;
  }

  Expression on(Table table) {
    Type type = column(table, column).type();
    try {
      return Expressions.and(
          Expressions.notNull(column),
          Expressions.predicate(OPERATIONS.get(operator), column, literal(type)));
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new TapelakeException(
          "Cannot compare column %s with '%s': that is not an exact value of type %s%s."
              .formatted(column, value, type, example(type)),
          e);
    }
  }

  private Object literal(Type type) {
    if (type instanceof Types.DecimalType decimal) {
      BigDecimal number = new BigDecimal(value);
      // An exponent could make the change of scale take all memory.
      if (Math.abs((long) number.scale()) > 100) {
        throw new ArithmeticException();
      }

      return number.setScale(decimal.scale());
    }

    if (type.equals(Types.TimestampType.withZone())) {
      OffsetDateTime time = OffsetDateTime.parse(value);
      if (time.getNano() % 1000 != 0) {
        throw new ArithmeticException();
      }

      return DateTimeUtil.microsFromTimestamptz(time);
    }

    return switch (type.typeId()) {
      case STRING -> value;
      case INTEGER, LONG -> Long.parseLong(value);
      case DATE -> Math.toIntExact(LocalDate.parse(value).toEpochDay());
      case BOOLEAN -> truth();
      default ->
          throw new TapelakeException(
              "Cannot filter on column %s, which is of type %s.".formatted(column, type));
    };
  }

  private boolean truth() {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static String example(Type type) {
    return switch (type.typeId()) {
      case DATE -> ", such as 2020-01-30";
      case TIMESTAMP -> ", such as 2020-01-30T14:30:00.000001Z";
      default -> "";
    };
  }
}
