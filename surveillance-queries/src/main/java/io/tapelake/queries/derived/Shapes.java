package io.tapelake.queries.derived;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.queries.day.Feed;
import io.tapelake.queries.day.Quote;
import io.tapelake.queries.day.Shape;
import io.tapelake.queries.tca.CostColumns;
import io.tapelake.queries.tca.Costs;
import io.tapelake.queries.tca.Measure;
import io.tapelake.queries.tca.ParentCost;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns of the derived tables. */
final class Shapes {
  /** A quote or a bar, with what it is of. */
  record Of<T>(LocalDate date, String symbol, Feed feed, T value) {}

  static final Shape<Of<Quote>> QUOTES =
      Shapes.<Quote>market("When the quote began", Quote::tsNs)
          .add(
              "bid_price",
              Shape.PRICE,
              "The best displayed bid; null if there is none",
              row -> side(row.value().bidPrice(), row.value().bidQuantity()))
          .add(
              "bid_quantity",
              Shape.AMOUNT,
              "What is displayed at that price",
              row -> side(row.value().bidQuantity(), row.value().bidQuantity()))
          .add(
              "ask_price",
              Shape.PRICE,
              "The best displayed offer; null if there is none",
              row -> side(row.value().askPrice(), row.value().askQuantity()))
          .add(
              "ask_quantity",
              Shape.AMOUNT,
              "What is displayed at that price",
              row -> side(row.value().askQuantity(), row.value().askQuantity()));

  static final Shape<Of<Bar>> BARS =
      Shapes.<Bar>market("The start of the minute", Bar::minuteNs)
          .add("open", Shape.PRICE, "The first trade's price", row -> decimal(row.value().open()))
          .add("high", Shape.PRICE, "The highest price", row -> decimal(row.value().high()))
          .add("low", Shape.PRICE, "The lowest price", row -> decimal(row.value().low()))
          .add("close", Shape.PRICE, "The last trade's price", row -> decimal(row.value().close()))
          .add("volume", Shape.AMOUNT, "The quantity traded", row -> row.value().volume())
          .add("notional", Shape.AMOUNT, "Price times quantity", row -> row.value().notional())
          .add("vwap", Shape.PRICE, "Notional over volume", row -> row.value().vwap())
          .add("trades", Shape.LONG, "How many trades", row -> row.value().trades());

  static final Shape<ParentCost> TCA = tca();

  private Shapes() {}

  private static <T> Shape<Of<T>> market(String time, ToLongFunction<T> timeOf) {
    return new Shape<Of<T>>()
        .addTime(time, row -> timeOf.applyAsLong(row.value()))
        .add("trading_date", Shape.DATE, Column.TRADING_DATE.description(), Of::date)
        .add("venue", Shape.TEXT, Column.VENUE.description(), row -> row.feed().venue())
        .add("symbol", Shape.TEXT, Column.SYMBOL.description(), Of::symbol)
        .add("currency", Shape.TEXT, Column.CURRENCY.description(), row -> row.feed().currency());
  }

  private static Shape<ParentCost> tca() {
    Shape<ParentCost> parent = CostColumns.parent();
    Shape<Map.Entry<String, Costs>> venue =
        new Shape<Map.Entry<String, Costs>>()
            .add(
                "venue",
                Shape.TEXT,
                Column.VENUE.description(),
                row -> row.getKey().isEmpty() ? null : row.getKey());
    for (Measure measure : Measure.values()) {
      CostColumns.addStored(parent, measure, ParentCost::costs);
      if (measure.isByVenue()) {
        CostColumns.addStored(venue, measure, Map.Entry::getValue);
      }
    }

    Types.StructType struct = Types.StructType.of(venue.fields());
    Record blank = GenericRecord.create(struct);
    return parent.add(
        "venues",
        Types.ListType.ofRequired(0, struct),
        "The measures at each venue",
        row -> row.venues().entrySet().stream().map(one -> venue.fill(blank.copy(), one)).toList());
  }

  private static @Nullable BigDecimal side(long number, long quantity) {
    return quantity == 0 ? null : decimal(number);
  }

  private static BigDecimal decimal(long unscaled) {
    return BigDecimal.valueOf(unscaled, Decimals.SCALE);
  }
}
