package io.tapelake.queries.tca;

import io.tapelake.events.Column;
import io.tapelake.queries.day.Shape;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The columns that the table {@code tca} and the reports share. */
public final class CostColumns {
  private static final Type RATIO = Types.DecimalType.of(38, Costs.RATIO_SCALE);

  private CostColumns() {}

  /** What describes a parent order, and its benchmarks. */
  public static Shape<ParentCost> parent() {
    Shape<ParentCost> shape =
        new Shape<ParentCost>()
            .add("trading_date", Shape.DATE, "The day that is analysed", ParentCost::tradingDate)
            .add("symbol", Shape.TEXT, Column.SYMBOL.description(), ParentCost::symbol)
            .add("order_id", Shape.TEXT, "The parent order", row -> row.order().orderId())
            .add(
                "client_order_id",
                Shape.TEXT,
                "The sender's first id for it",
                row -> row.order().text(Column.CLIENT_ORDER_ID))
            .add(
                "side", Shape.TEXT, Column.SIDE.description(), row -> row.order().text(Column.SIDE))
            .addTime("When the order arrived", ParentCost::arrivalNs)
            .add(
                "end_ns",
                Shape.LONG,
                "When it ended, or the close",
                row -> Shape.known(row.endNs()));
    for (Column party : ParentCost.PARTIES) {
      shape.add(
          party.columnName(), Shape.TEXT, party.description(), row -> row.parties().get(party));
    }

    return shape
        .add("currency", Shape.TEXT, "The currency of the amounts", ParentCost::currency)
        .add(
            "decision_price",
            Shape.PRICE,
            "What the shortfall is measured from",
            row -> row.benchmarks().decisionPrice())
        .add(
            "decision_source",
            Shape.TEXT,
            "STATED, or the mid at RECEIPT or at ARRIVAL",
            row -> row.benchmarks().decisionSource())
        .add(
            "arrival_price",
            Shape.PRICE,
            "The mid at arrival",
            row -> row.benchmarks().arrivalPrice())
        .add("average_price", Shape.PRICE, "Of the fills", row -> row.benchmarks().averagePrice())
        .add(
            "vwap",
            Shape.PRICE,
            "The market's, from arrival to the end",
            row -> row.benchmarks().vwap())
        .add("end_price", Shape.PRICE, "The mid at the end", row -> row.benchmarks().endPrice())
        .add("flags", Shape.TEXTS, "What limits the analysis", row -> List.copyOf(row.flags()));
  }

  public static <T> void addValue(Shape<T> shape, Measure measure, Function<T, Costs> costs) {
    Type type =
        switch (measure.kind()) {
          case COUNT -> Shape.LONG;
          case SUM -> Shape.AMOUNT;
          case RATIO, BPS -> RATIO;
        };
    shape.add(
        measure.columnName(),
        type,
        measure.description(),
        row -> {
          BigDecimal value = costs.apply(row).value(measure);
          return value != null && measure.kind() == Measure.Kind.COUNT
              ? (Object) value.longValueExact()
              : value;
        });
  }

  /** Adds a ratio's weight after it, so that SQL can take means. */
  public static <T> void addStored(Shape<T> shape, Measure measure, Function<T, Costs> costs) {
    addValue(shape, measure, costs);
    if (measure.isWeighted()) {
      shape.add(
          measure.columnName().replace("_bps", "") + "_weight",
          Shape.AMOUNT,
          "The weight of " + measure.columnName() + " in a mean",
          row -> costs.apply(row).weight(measure));
    }
  }
}
