package io.tapelake.health;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.reference.Reference;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** The accounts and symbols of recently published orders that the reference data now lacks. */
final class Unmapped {
  private final Reference reference;
  private final Set<String> accounts = new TreeSet<>();
  private final Set<String> symbols = new TreeSet<>();
  private boolean isCut;

  private Unmapped(Reference reference) {
    this.reference = reference;
  }

  static Unmapped read(Lake lake, Table orders, Instant since, Duration time) {
    Reference reference = Reference.read(lake, ReferenceKind.ACCOUNTS, ReferenceKind.INSTRUMENTS);
    Unmapped unmapped = new Unmapped(reference);
    if (reference.hasAccounts() || reference.hasInstruments()) {
      List<Column> columns = new ArrayList<>(Reference.COLUMNS);
      columns.add(Column.PUBLISH_NS);
      Event order = new Event(EventTable.ORDERS);
      unmapped.isCut =
          !Scans.read(
              orders,
              columns,
              Scans.publishedSince(since),
              time,
              row -> unmapped.add(fill(order, row)));
    }
    return unmapped;
  }

  void report(Limits limits, Report report) {
    report("account", reference.hasAccounts(), accounts, limits, report);
    report("symbol", reference.hasInstruments(), symbols, limits, report);
    if (isCut) {
      report.note(
          "There was no time to read all recent orders: more accounts and symbols may be unmapped.");
    }
  }

  private static void report(
      String noun, boolean isLoaded, Set<String> names, Limits limits, Report report) {
    Row row = report.add(new Row(Kind.UNMAPPED, noun + "s")).set(Figure.HEALTHY, true);
    if (!isLoaded) {
      row.set(Figure.STATE, "no reference data");
      return;
    }

    row.set(Figure.STATE, names.isEmpty() ? "all mapped" : "some unmapped")
        .set(Figure.NAMES, (long) names.size())
        .set(Figure.EXAMPLES, names.isEmpty() ? null : Words.examples(names));
    if (names.size() > limits.maxUnmapped()) {
      report.fail(
          row,
          Check.UNMAPPED,
          "The reference data lacks %s of recent orders (%s); the limit is %d."
              .formatted(
                  Words.count(names.size(), noun), Words.examples(names), limits.maxUnmapped()));
    }
  }

  private void add(Event order) {
    String account = order.string(Column.ACCOUNT);
    if (account != null && reference.hasAccounts() && !reference.knowsAccount(order)) {
      accounts.add(account);
    }
    String symbol = order.string(Column.SYMBOL);
    if (symbol != null && reference.hasInstruments() && !reference.knowsInstrument(order)) {
      symbols.add(symbol);
    }
  }

  private static Event fill(Event order, Record row) {
    order.clear();
    for (Column column : Reference.COLUMNS) {
      Object value = row.getField(column.columnName());
      if (value instanceof LocalDate day) {
        order.set(column, day.toEpochDay());
      } else if (value != null) {
        order.set(column, value.toString());
      }
    }
    return order;
  }
}
