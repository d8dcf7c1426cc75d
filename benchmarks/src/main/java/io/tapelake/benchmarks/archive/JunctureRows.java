package io.tapelake.benchmarks.archive;

import static io.tapelake.benchmarks.archive.PeerRow.price;
import static io.tapelake.benchmarks.archive.PeerRow.quantity;

import com.google.protobuf.ByteString;
import com.paritytrading.juncture.nasdaq.itch50.ITCH50;
import io.tapelake.benchmarks.QuietListener;
import io.tapelake.benchmarks.proto.MarketEvent;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The peer's decoder: Juncture's messages to self-contained events. It checks nothing, fills no
 * {@code extra}, and knows only the messages and codes of the simulated day.
 */
final class JunctureRows extends QuietListener {
  private static final Map<Character, String> SYSTEM_EVENTS =
      Map.of(
          'O',
          "START_OF_MESSAGES",
          'S',
          "START_OF_SYSTEM_HOURS",
          'Q',
          "START_OF_MARKET_HOURS",
          'M',
          "END_OF_MARKET_HOURS",
          'E',
          "END_OF_SYSTEM_HOURS",
          'C',
          "END_OF_MESSAGES");
  private static final Map<Character, String> STATES =
      Map.of('T', "TRADING", '0', "NOT_RESTRICTED", '2', "STILL_RESTRICTED");
  private static final Map<Character, String> IMBALANCES =
      Map.of('B', "BUY_IMBALANCE", 'S', "SELL_IMBALANCE", 'N', "NO_IMBALANCE");
  private static final Map<Character, String> CROSSES = Map.of('O', "OPENING", 'C', "CLOSING");
  private static final Map<Character, String> SIDES = Map.of('B', "BUY", 'S', "SELL");

  private static final class Order {
    final ByteString symbol;
    final ByteString side;
    final @Nullable ByteString participant;
    long price;
    long shares;

    Order(ByteString symbol, ByteString side, @Nullable ByteString participant) {
      this.symbol = symbol;
      this.side = side;
      this.participant = participant;
    }
  }

  private final Map<Long, Order> orders = new HashMap<>();
  private final PeerRow row;

  JunctureRows(PeerRow row) {
    this.row = row;
  }

  @Override
  public void systemEvent(ITCH50.SystemEvent in) {
    row.begin(
            "S",
            "SYSTEM_EVENT",
            in.stockLocate,
            in.trackingNumber,
            in.timestampHigh,
            in.timestampLow)
        .setStatus(code(SYSTEM_EVENTS, in.eventCode));
    row.send();
  }

  @Override
  public void stockDirectory(ITCH50.StockDirectory in) {
    row.begin(
        "R", "DIRECTORY", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow);
    row.send(row.word(in.stock));
  }

  @Override
  public void stockTradingAction(ITCH50.StockTradingAction in) {
    row.begin(
            "H",
            "TRADING_ACTION",
            in.stockLocate,
            in.trackingNumber,
            in.timestampHigh,
            in.timestampLow)
        .setStatus(code(STATES, in.tradingState));
    row.send(row.word(in.stock));
  }

  @Override
  public void regSHORestriction(ITCH50.RegSHORestriction in) {
    row.begin(
            "Y",
            "SHORT_SALE_RESTRICTION",
            in.locateCode,
            in.trackingNumber,
            in.timestampHigh,
            in.timestampLow)
        .setStatus(code(STATES, in.regSHOAction));
    row.send(row.word(in.stock));
  }

  @Override
  public void addOrder(ITCH50.AddOrder in) {
    MarketEvent.Builder event =
        row.begin("A", "ADD", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow);
    Order order = new Order(row.word(in.stock), code(SIDES, in.buySellIndicator), null);
    open(event, order, in.orderReferenceNumber, in.price, in.shares);
  }

  @Override
  public void addOrderMPID(ITCH50.AddOrderMPID in) {
    MarketEvent.Builder event =
        row.begin("F", "ADD", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow);
    Order order =
        new Order(row.word(in.stock), code(SIDES, in.buySellIndicator), row.word(in.attribution));
    open(event, order, in.orderReferenceNumber, in.price, in.shares);
  }

  @Override
  public void orderExecuted(ITCH50.OrderExecuted in) {
    MarketEvent.Builder event =
        row.begin(
                "E",
                "EXECUTE",
                in.stockLocate,
                in.trackingNumber,
                in.timestampHigh,
                in.timestampLow)
            .setMatchId(in.matchNumber)
            .setPrintable(true);
    Order order = reduce(event, in.orderReferenceNumber, in.executedShares);
    send(event, order, order.price);
  }

  @Override
  public void orderExecutedWithPrice(ITCH50.OrderExecutedWithPrice in) {
    MarketEvent.Builder event =
        row.begin(
                "C",
                "EXECUTE",
                in.stockLocate,
                in.trackingNumber,
                in.timestampHigh,
                in.timestampLow)
            .setMatchId(in.matchNumber)
            .setPrintable(in.printable == 'Y');
    Order order = reduce(event, in.orderReferenceNumber, in.executedShares);
    if (order.price != in.executionPrice) {
      event.setRestingPrice(price(order.price));
    }

    send(event, order, in.executionPrice);
  }

  @Override
  public void orderCancel(ITCH50.OrderCancel in) {
    MarketEvent.Builder event =
        row.begin(
            "X", "CANCEL", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow);
    Order order = reduce(event, in.orderReferenceNumber, in.canceledShares);
    send(event, order, order.price);
  }

  @Override
  public void orderDelete(ITCH50.OrderDelete in) {
    MarketEvent.Builder event =
        row.begin(
            "D", "DELETE", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow);
    Order order = Objects.requireNonNull(orders.remove(in.orderReferenceNumber));
    event.setVenueOrderId(in.orderReferenceNumber).setQuantity(quantity(order.shares));
    order.shares = 0;
    send(event, order, order.price);
  }

  @Override
  public void orderReplace(ITCH50.OrderReplace in) {
    MarketEvent.Builder event =
        row.begin(
                "U",
                "REPLACE",
                in.stockLocate,
                in.trackingNumber,
                in.timestampHigh,
                in.timestampLow)
            .setPreviousVenueOrderId(in.originalOrderReferenceNumber);
    Order order = Objects.requireNonNull(orders.remove(in.originalOrderReferenceNumber));
    if (order.price != in.price) {
      event.setRestingPrice(price(order.price));
    }

    open(event, order, in.newOrderReferenceNumber, in.price, in.shares);
  }

  @Override
  public void trade(ITCH50.Trade in) {
    row.begin("P", "TRADE", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow)
        .setQuantity(quantity(in.shares))
        .setPrice(price(in.price))
        .setMatchId(in.matchNumber)
        .setPrintable(true);
    row.send(row.word(in.stock));
  }

  @Override
  public void crossTrade(ITCH50.CrossTrade in) {
    row.begin("Q", "CROSS", in.stockLocate, in.trackingNumber, in.timestampHigh, in.timestampLow)
        .setQuantity(quantity(in.shares))
        .setPrice(price(in.crossPrice))
        .setMatchId(in.matchNumber)
        .setCrossType(code(CROSSES, in.crossType))
        .setPrintable(true);
    row.send(row.word(in.stock));
  }

  @Override
  public void noii(ITCH50.NOII in) {
    MarketEvent.Builder event =
        row.begin(
                "I",
                "IMBALANCE",
                in.stockLocate,
                in.trackingNumber,
                in.timestampHigh,
                in.timestampLow)
            .setPairedQuantity(quantity(in.pairedShares))
            .setQuantity(quantity(in.imbalanceShares))
            .setFarPrice(price(in.farPrice))
            .setNearPrice(price(in.nearPrice))
            .setPrice(price(in.currentReferencePrice))
            .setCrossType(code(CROSSES, in.crossType))
            .setStatus(code(IMBALANCES, in.imbalanceDirection));
    if (in.imbalanceDirection != 'N') {
      event.setSide(code(SIDES, in.imbalanceDirection));
    }

    row.send(row.word(in.stock));
  }

  private void open(
      MarketEvent.Builder event, Order order, long reference, long price, long shares) {
    order.price = price;
    order.shares = shares;
    orders.put(reference, order);
    send(event.setVenueOrderId(reference).setQuantity(quantity(shares)), order, price);
  }

  private Order reduce(MarketEvent.Builder event, long reference, long shares) {
    Order order = Objects.requireNonNull(orders.get(reference));
    order.shares -= shares;
    if (order.shares == 0) {
      orders.remove(reference);
    }

    event.setVenueOrderId(reference).setQuantity(quantity(shares));
    return order;
  }

  private void send(MarketEvent.Builder event, Order order, long price) {
    event.setSide(order.side).setPrice(price(price)).setLeavesQuantity(quantity(order.shares));
    if (order.participant != null) {
      event.setParticipant(order.participant);
    }

    row.send(order.symbol);
  }

  private ByteString code(Map<Character, String> names, byte code) {
    return row.text(Objects.requireNonNull(names.get((char) code)));
  }
}
