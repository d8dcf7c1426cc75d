package io.tapelake.jobs.surveil;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Column;
import io.tapelake.jobs.Leftovers;
import io.tapelake.jobs.surveil.Messages.Part;
import io.tapelake.jobs.surveil.Messages.Span;
import io.tapelake.tables.Lake;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;

/** Reads data files, and keeps the rows of the symbols in which the firm had orders. */
@SuppressWarnings("NullAway.Init") // Flink calls open() before anything else.
final class ReadParts extends RichFlatMapFunction<Part, Span> {
  private final CatalogSettings catalog;
  private final LocalDate date;
  private final Set<String> symbols;

  private transient Lake lake;
  private transient DayRows rows;

  ReadParts(CatalogSettings catalog, LocalDate date, Set<String> symbols) {
    this.catalog = catalog;
    this.date = date;
    this.symbols = Set.copyOf(symbols);
  }

  @Override
  public void open(OpenContext context) {
    Leftovers.endWithJob(getRuntimeContext());
    this.lake = Lake.open(catalog);
    this.rows = new DayRows(lake, date);
  }

  @Override
  public void flatMap(Part part, Collector<Span> output) {
    Spans spans = new Spans(output::collect);
    rows.read(
        part,
        (event, channel) -> {
          String symbol = Objects.requireNonNull(event.string(Column.SYMBOL));
          if (part.orders() || symbols.contains(symbol)) {
            spans.add(symbol, event, channel);
          }
        });
    spans.flush();
  }

  @Override
  public void close() {
    if (lake != null) {
      lake.close();
    }
  }
}
