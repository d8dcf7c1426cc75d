package io.tapelake.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.EventTable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Types.NestedField;

/** Iceberg's own reader gets back exactly what the writer was given. */
class RoundTripTest {
  private static TestLake lake;

  @BeforeContainer
  static void start() throws IOException {
    lake = new TestLake();
  }

  @AfterContainer
  static void stop() throws IOException {
    lake.close();
  }

  @Property(tries = 12, seed = "1", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void everyTableReadsBackWithinItsStatistics(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 600) int rows,
      @ForAll @IntRange(min = 1, max = 300) int batchRows)
      throws IOException {
    for (EventTable table : EventTable.values()) {
      Load load = load(table, seed, rows, batchRows, 250);

      ReadBack.assertRows(load);
      ReadBack.assertStatistics(load);
    }
  }

  @Property(tries = 2, seed = "2", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void filteredScansLoseNoRow(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Table table = load(EventTable.MARKET_DATA, seed, 200, 50, 100).table();
    List<Record> all = ReadBack.scan(table, Expressions.alwaysTrue());
    assertThat(all).hasSize(200);
    for (NestedField field : table.schema().columns()) {
      if (field.type().isPrimitiveType()) {
        List<Object> column = ReadBack.column(table, all, field);
        Object probe = column.get(random.nextInt(column.size()));
        String name = field.name();
        if (probe == null) {
          assertScan(table, Expressions.isNull(name), column, Objects::isNull);
          continue;
        }

        Comparator<Object> order = Comparators.forType(field.type().asPrimitiveType());
        assertScan(table, Expressions.equal(name, probe), column, probe::equals);
        assertScan(
            table,
            Expressions.and(Expressions.notNull(name), Expressions.greaterThanOrEqual(name, probe)),
            column,
            value -> value != null && order.compare(value, probe) >= 0);
      }
    }
  }

  @Example
  void habitsChangeAcrossPages() throws IOException {
    Load load = load(EventTable.DEAD_LETTERS, 3, 80_000, 4096, 9_000);

    ReadBack.assertRows(load);
    ReadBack.assertStatistics(load);
  }

  private static void assertScan(
      Table table, Expression filter, List<Object> column, Predicate<Object> matches)
      throws IOException {
    assertThat(ReadBack.scan(table, filter).size())
        .as(filter.toString())
        .isEqualTo(column.stream().filter(matches).count());
  }

  private static Load load(EventTable kind, long seed, int rows, int batchRows, int rowsPerHabit)
      throws IOException {
    SplittableRandom sizes = new SplittableRandom(seed);
    RandomEvents events = new RandomEvents(kind, seed, rowsPerHabit);
    Table table =
        lake.newTable(kind, Map.of(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "4000000"));
    return Load.write(table, kind, rows, () -> sizes.nextInt(batchRows + 1), row -> events.next());
  }
}
