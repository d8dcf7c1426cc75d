package io.tapelake.queries.asof;

import io.tapelake.queries.Rows;
import io.tapelake.queries.Sql;
import io.tapelake.queries.Trino;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionVisitors;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Runs an Iceberg scan as a query, so that Trino's row filters and masks apply to its records. */
final class TrinoScan implements Rows {
  private final List<NestedField> fields;
  private final Record blank;
  private final Consumer<Record> records;

  private TrinoScan(Schema wanted, Consumer<Record> records) {
    this.fields = wanted.columns();
    this.blank = GenericRecord.create(wanted);
    this.records = records;
  }

  /**
   * Gives the rows that pass.
   *
   * @param schema that of the relation
   * @param columns none for all
   */
  static void run(
      Trino trino,
      String relation,
      Schema schema,
      Expression filter,
      List<String> columns,
      Consumer<Record> records) {
    Expression bound = Binder.bind(schema.asStruct(), Expressions.rewriteNot(filter), true);
    if (bound.op() == Expression.Operation.FALSE) {
      return;
    }

    Schema wanted = columns.isEmpty() ? schema : schema.select(columns);
    String names =
        wanted.columns().stream()
            .map(field -> Sql.name(field.name()))
            .collect(Collectors.joining(", "));
    trino.run(
        "SELECT %s FROM %s WHERE %s"
            .formatted(names, relation, ExpressionVisitors.visit(bound, new Condition())),
        new TrinoScan(wanted, records));
  }

  @Override
  public void start(List<String> columns) {}

  @Override
  public void add(List<@Nullable Object> row) {
    Record record = blank.copy();
    for (int i = 0; i < fields.size(); i++) {
      record.set(i, stored(fields.get(i).type(), row.get(i)));
    }

    records.accept(record);
  }

  /** A list or map that a mask has taken away is empty, since stored ones are never null. */
  private static @Nullable Object stored(Type type, @Nullable Object value) {
    if (type.isMapType()) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      if (value instanceof Map<?, ?> map) {
        entries.putAll(map);
        entries.values().removeIf(item -> item == null);
      }

      return entries;
    } else if (value == null) {
      return type.isListType() ? List.of() : null;
    }

    return type.typeId() == Type.TypeID.DATE ? LocalDate.parse(value.toString()) : value;
  }

  private static final class Condition extends ExpressionVisitors.ExpressionVisitor<String> {
    @Override
    public String alwaysTrue() {
      return "true";
    }

    @Override
    public String alwaysFalse() {
      return "false";
    }

    @Override
    public String and(String left, String right) {
      return "(" + left + " AND " + right + ")";
    }

    @Override
    public String or(String left, String right) {
      return "(" + left + " OR " + right + ")";
    }

    @Override
    public <T> String predicate(BoundPredicate<T> test) {
      return Sql.name(test.ref().name())
          + switch (test.op()) {
            case IS_NULL -> " IS NULL";
            case NOT_NULL -> " IS NOT NULL";
            case EQ -> " = " + operand(test);
            case LT -> " < " + operand(test);
            case LT_EQ -> " <= " + operand(test);
            case GT -> " > " + operand(test);
            case GT_EQ -> " >= " + operand(test);
            case IN ->
                test.asSetPredicate().literalSet().stream()
                    .map(value -> literal(test, value))
                    .collect(Collectors.joining(", ", " IN (", ")"));
            default -> throw new IllegalArgumentException("No SQL for " + test);
          };
    }

    private static <T> String operand(BoundPredicate<T> test) {
      return literal(test, test.asLiteralPredicate().literal().value());
    }

    private static String literal(BoundPredicate<?> test, Object value) {
      boolean isDate = test.ref().type().typeId() == Type.TypeID.DATE;
      return Sql.literal(isDate ? LocalDate.ofEpochDay((Integer) value) : value);
    }
  }
}
