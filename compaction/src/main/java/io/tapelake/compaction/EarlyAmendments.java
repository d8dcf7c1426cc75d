package io.tapelake.compaction;

import io.tapelake.events.Column;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The busts and corrections of the last disposed day that name a trade of the first kept one, as
 * they may where two sessions keep different calendars. They stay until that trade goes, or the
 * next rebuild of {@code executions} would bring it back.
 *
 * @param targets the ids by which they name it
 */
record EarlyAmendments(LocalDate day, Set<List<Object>> targets) {
  static final EarlyAmendments NONE = new EarlyAmendments(LocalDate.EPOCH, Set.of());

  private static final String TYPE = Column.EVENT_TYPE.columnName();
  private static final String SYMBOL = Column.SYMBOL.columnName();
  private static final String EXEC_ID = Column.EXEC_ID.columnName();
  private static final String REF_EXEC_ID = Column.REF_EXEC_ID.columnName();
  private static final String MATCH_ID = Column.MATCH_ID.columnName();
  private static final Set<String> AMENDMENTS = Set.of("BUST", "CORRECTION");

  static final List<String> COLUMNS =
      List.of(OldRecords.DATE, TYPE, SYMBOL, EXEC_ID, REF_EXEC_ID, MATCH_ID);

  static EarlyAmendments of(Table orders, LocalDate firstKept) {
    LocalDate day = firstKept.minusDays(1);
    List<Record> amendments = new ArrayList<>();
    scan(orders, day, AMENDMENTS, amendments::add);
    Set<List<Object>> named = new HashSet<>();
    amendments.forEach(row -> named.addAll(ids(row, REF_EXEC_ID)));
    Set<List<Object>> targets = new HashSet<>();
    if (!named.isEmpty()) {
      scan(
          orders,
          firstKept,
          Set.of("FILL", "CORRECTION"),
          row -> ids(row, EXEC_ID).stream().filter(named::contains).forEach(targets::add));
    }

    // A bust may name a correction that names the trade.
    EarlyAmendments spared = new EarlyAmendments(day, targets);
    for (boolean hasGrown = true; hasGrown; ) {
      hasGrown = false;
      for (Record row : amendments) {
        hasGrown |= spared.has(row) && targets.addAll(ids(row, EXEC_ID));
      }
    }

    return spared;
  }

  boolean isEmpty() {
    return targets.isEmpty();
  }

  boolean has(Record row) {
    return !isEmpty()
        && day.equals(row.getField(OldRecords.DATE))
        && AMENDMENTS.contains(String.valueOf(row.getField(TYPE)))
        && ids(row, REF_EXEC_ID).stream().anyMatch(targets::contains);
  }

  private static List<List<Object>> ids(Record row, String execId) {
    return Stream.of(execId, MATCH_ID)
        .map(row::getField)
        .filter(Objects::nonNull)
        .map(id -> List.of(String.valueOf(row.getField(SYMBOL)), id))
        .toList();
  }

  private static void scan(Table orders, LocalDate day, Set<String> types, Consumer<Record> rows) {
    Expression filter =
        Expressions.and(
            Expressions.equal(OldRecords.DATE, day.toString()), Expressions.in(TYPE, types));
    SplitTransactions.scan(orders, COLUMNS, filter, rows);
  }
}
