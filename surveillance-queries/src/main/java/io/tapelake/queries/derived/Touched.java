package io.tapelake.queries.derived;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.queries.asof.Offsets;
import io.tapelake.queries.day.Fields;
import io.tapelake.queries.day.Source;
import io.tapelake.tables.DerivedCommit;
import io.tapelake.withdrawal.Part;
import io.tapelake.withdrawal.Withdrawal;
import java.time.LocalDate;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** Finds the days and symbols that new rows and withdrawals bear on. */
final class Touched {
  private static final List<Column> COLUMNS =
      List.of(Column.TRADING_DATE, Column.SYMBOL, Column.EVENT_TYPE, Column.VENUE, Column.TS_NS);

  private final SortedMap<LocalDate, DayRefresh> days = new TreeMap<>();
  private final Source orders;
  private final OtherDays others = new OtherDays();

  Touched(Source orders) {
    this.orders = orders;
  }

  /** Takes the rows of {@code market_data} that some of the steps' tables lack. */
  void addMarketData(Source marketData, List<Step> steps) {
    readNew(marketData, steps, List.of(), (date, row) -> day(date).touchMarket(row));
  }

  void addOrders(Step tca) {
    readNew(
        orders,
        List.of(tca),
        OtherDays.COLUMNS,
        (date, row) -> {
          String symbol = Fields.text(row, Column.SYMBOL);
          if (symbol != null) {
            day(date).touchOrders(symbol);
            others.add(row);
          }
        });
  }

  void add(Withdrawal withdrawal) {
    for (Part part : withdrawal.parts()) {
      if (part.marketData() > 0 && part.day() != null) {
        day(part.day()).touchAllMarket();
      }

      part.tradingDates().forEach(date -> day(date).touchAllOrders());
    }

    // A bust that is withdrawn brings back a fill, which may be an earlier day's.
    withdrawal.parts().stream()
        .flatMap(part -> part.tradingDates().stream())
        .distinct()
        .forEach(date -> others.addBefore(orders.table(), withdrawal.tag(), date));
  }

  SortedMap<LocalDate, DayRefresh> days() {
    others.find(orders, (date, symbol) -> day(date).touchOrders(symbol));
    return days;
  }

  private DayRefresh day(LocalDate date) {
    return days.computeIfAbsent(date, DayRefresh::new);
  }

  /** Offsets decide what is new. Sequence numbers only spare reading the files of old days. */
  private static void readNew(
      Source source, List<Step> steps, List<Column> more, BiConsumer<LocalDate, Record> rows) {
    Table table = source.table();
    List<Step> behind =
        steps.stream()
            .filter(step -> !DerivedCommit.between(step.covered(), source.end()).isEmpty())
            .toList();
    long sequence = behind.stream().mapToLong(step -> step.mark().sequence(table)).min().orElse(0);
    Offsets fresh =
        new Offsets(
            behind.stream()
                .flatMap(step -> DerivedCommit.between(step.covered(), source.end()).stream())
                .distinct()
                .toList());
    List<Column> columns = Stream.of(COLUMNS, Source.PLACE, more).flatMap(List::stream).toList();
    Schema schema = table.schema().select(Source.names(columns));
    for (FileScanTask file : source.pinned().files(fresh.bounds())) {
      if (requireNonNullElse(file.file().dataSequenceNumber(), Long.MAX_VALUE) > sequence) {
        source
            .pinned()
            .forEach(
                file,
                schema,
                row -> {
                  if (fresh.contains(row)
                      && Fields.get(row, Column.TRADING_DATE) instanceof LocalDate date) {
                    rows.accept(date, row);
                  }
                });
      }
    }
  }
}
