package io.tapelake.queries.asof;

import java.util.List;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** The rows that a later snapshot has and a pinned commit had not. */
interface Surplus {
  Surplus NONE = new Records(Offsets.NONE);

  /** Those that {@link #contains} reads. */
  List<String> columns();

  boolean contains(Record row);

  /** True of every such row, to rule out files. */
  Expression bounds();

  /** The condition on the other rows, or null if there are no such rows. */
  @Nullable String sqlOfOthers();

  /** Those that came in some Kafka records. */
  record Records(Offsets offsets) implements Surplus {
    @Override
    public List<String> columns() {
      return offsets.ranges().isEmpty() ? List.of() : Offsets.COLUMNS;
    }

    @Override
    public boolean contains(Record row) {
      return offsets.contains(row);
    }

    @Override
    public Expression bounds() {
      return offsets.bounds();
    }

    @Override
    public @Nullable String sqlOfOthers() {
      return offsets.ranges().isEmpty() ? null : offsets.sqlOfOthers();
    }
  }

  /** The reference data that was loaded after some load. */
  record Loads(long last) implements Surplus {
    static final String COLUMN = "load_number";

    @Override
    public List<String> columns() {
      return List.of(COLUMN);
    }

    @Override
    public boolean contains(Record row) {
      return (Long) row.getField(COLUMN) > last;
    }

    @Override
    public Expression bounds() {
      return Expressions.greaterThan(COLUMN, last);
    }

    @Override
    public String sqlOfOthers() {
      return COLUMN + " <= " + last;
    }
  }
}
