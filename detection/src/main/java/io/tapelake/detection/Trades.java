package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Copies;
import io.tapelake.events.Event;
import io.tapelake.events.EventPair;
import java.util.List;

/** Applies one symbol's fills, busts and corrections, each once. */
final class Trades implements Stored {
  private final Orders orders;
  private final Positions positions;

  // The last trading date's alerts and the fills behind them, since a bust may come a day later.
  private Episodes earlierEpisodes = new Episodes();
  private Fills earlierFills = new Fills();
  private long earlierDate = -1;

  Trades(Orders orders, Positions positions) {
    this.orders = orders;
    this.positions = positions;
  }

  void fill(Day day, Event event, Alert.EventRef row, boolean late, boolean today) {
    Side side = Side.of(event.string(Column.SIDE));
    if (side == null
        || !event.has(Column.LAST_PRICE)
        || Rows.number(event, Column.LAST_QUANTITY, 0) <= 0) {
      return;
    }

    List<String> keys = Copies.keys(event);
    Fill fill = day.fills.fileCopy(event, keys);
    if (fill == null) {
      fill = describe(day, event, row);
      fill.today = today;
      day.fills.add(fill, event, keys);
    } else if (fill.order.party.account == null && event.has(Column.ACCOUNT)) {
      // The first copy named no account, as OUCH never does. This one takes its place.
      count(fill, -1);
      publish(day, fill);
      fill.event = row;
    } else {
      return;
    }

    Order order = orders.find(day, event, row, late);
    if (order == null) {
      fill.order = Orders.create(day, event, row, side);
    } else {
      fill.order = order;
      orders.fill(day, order, event, fill, late);
    }

    String liquidity = event.string(Column.LIQUIDITY);
    Order.Kind kind = fill.order.kind;
    fill.auction |= kind == Order.Kind.AT_OPEN || kind == Order.Kind.AT_CLOSE;
    fill.negotiated |= fill.order.cross;
    fill.aggressive =
        liquidity == null
            ? kind == Order.Kind.IMMEDIATE || fill.order.movedNs == row.tsNs()
            : liquidity.equals("REMOVED") || liquidity.equals("ROUTED");
    count(fill, 1);
    if (!late) {
      day.filled(fill);
    }

    publish(day, fill);
  }

  void amend(Day day, Event event, Alert.EventRef row) {
    Side side = Side.of(event.string(Column.SIDE));
    List<String> keys = Copies.keys(event);
    if (side == null
        || day.fills.fileCopy(event, keys) != null
        || earlierFills.fileCopy(event, keys) != null) {
      return;
    }

    Episodes episodes = day.episodes;
    Fill fill = day.fills.fileAmendment(event, keys);
    if (fill == null) {
      episodes = earlierEpisodes;
      fill = earlierFills.fileAmendment(event, keys);
    }

    boolean bust = row.eventType().equals("BUST");
    if (fill == null) {
      if (!bust) {
        // The quantity that it corrects is not known.
        return;
      }

      // Of an earlier day's fill, only what the bust itself states is known.
      fill = describe(day, event, row);
      fill.order = Orders.create(day, event, row, side);
      day.fills.add(fill, event, keys);
    }

    count(fill, -1);
    if (bust) {
      fill.quantity = 0;
    } else if (fill.quantity > 0) {
      fill.quantity = Math.max(0, Rows.number(event, Column.LAST_QUANTITY, fill.quantity));
      fill.price = Rows.number(event, Column.LAST_PRICE, fill.price);
    }

    count(fill, 1);
    publish(day, fill);
    episodes.review(fill, row, day.context);
  }

  void endDay(Day day) {
    // A late row may have begun an old date again.
    if (day.date <= earlierDate) {
      return;
    }

    earlierDate = day.date;
    earlierEpisodes = day.episodes;
    earlierFills = Fills.behind(day.episodes);
    for (Fill fill : day.episodes.fills()) {
      fill.today = false;
      // Its owner would keep the whole day's orders alive.
      fill.order.party.owner = null;
      fill.other = null;
    }
  }

  void forgetAlerts() {
    earlierEpisodes = new Episodes();
    earlierFills = new Fills();
  }

  int size() {
    return earlierFills.size();
  }

  @Override
  public void transfer(Archive archive) {
    earlierDate = archive.number(earlierDate);
    earlierEpisodes.transfer(archive);
    earlierFills.transfer(archive);
  }

  private static Fill describe(Day day, Event event, Alert.EventRef row) {
    Fill fill = new Fill();
    fill.event = row;
    fill.venue = event.string(Column.VENUE);
    fill.currency = day.terms.currency(event.string(Column.CURRENCY));
    fill.matchId = EventPair.id(event, Column.MATCH_ID);
    fill.price = Rows.number(event, Column.LAST_PRICE, 0);
    fill.quantity = Math.max(0, Rows.number(event, Column.LAST_QUANTITY, 0));
    fill.auction = "AUCTION".equals(event.string(Column.LIQUIDITY));
    // TrdType, where 0 is a regular trade, and CrossID.
    String tradeType = Rows.extra(event, "828");
    fill.negotiated =
        (tradeType != null && !tradeType.equals("0")) || Rows.extra(event, "548") != null;
    return fill;
  }

  private void count(Fill fill, int factor) {
    positions.of(fill.order.party.account, fill.currency).count(fill, factor);
  }

  private void publish(Day day, Fill fill) {
    Order order = fill.order;
    day.context.output.measure(
        positions.of(order.party.account, fill.currency).measure(day, order.desk));
  }
}
