package io.tapelake.detection;

import static io.tapelake.detection.Parameter.FRONT_DIRECTION;
import static io.tapelake.detection.Parameter.FRONT_FOLLOW;
import static io.tapelake.detection.Parameter.FRONT_HOUSE_RATIO;
import static io.tapelake.detection.Parameter.FRONT_LOOK_BACK;
import static io.tapelake.detection.Parameter.FRONT_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.FRONT_TOUCH_RATIO;
import static io.tapelake.detection.Parameter.FRONT_VOLUME;

import io.tapelake.detection.Reference.AccountType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A house or staff account trades ahead of a large client order, at a better price. */
final class FrontRunning extends Detector {
  private static final int MAX_FILLS = 1000;
  private final List<Watch> watches = new ArrayList<>();

  private static final class Watch implements Stored {
    Order client = new Order();
    final List<Fill> clientFills = new ArrayList<>();
    final List<Fill> houseFills = new ArrayList<>();
    double volumeShare;
    double touchRatio;
    double medianRatio;

    @Override
    public void transfer(Archive archive) {
      client = archive.shared(client, Order::new);
      archive.all(clientFills, Fill::new);
      archive.all(houseFills, Fill::new);
      volumeShare = archive.real(volumeShare);
      touchRatio = archive.real(touchRatio);
      medianRatio = archive.real(medianRatio);
    }
  }

  FrontRunning(Day day) {
    super(day);
  }

  @Override
  void received(Order order) {
    if (!isClients(order)) {
      return;
    }

    Market market = day.market;
    Watch watch = new Watch();
    watch.client = order;
    watch.medianRatio = (double) order.quantity / market.medianOrder(order.party.owner);
    watch.volumeShare = (double) order.quantity / Math.max(order.quantity, market.volume.latest());
    long touch = market.best(order.side.opposite());
    if (touch != Rows.NONE) {
      watch.touchRatio =
          (double) order.quantity / market.depthThrough(order.side.opposite(), touch);
    }

    if (watch.medianRatio < limit(FRONT_MEDIAN_RATIO)
        || (watch.volumeShare < limit(FRONT_VOLUME)
            && watch.touchRatio < limit(FRONT_TOUCH_RATIO))) {
      return;
    }

    for (Owner owner : day.owners.values()) {
      for (Fill fill : owner.fills) {
        if (isFirms(fill.order) && fill.tsNs() >= order.receivedNs - span(FRONT_LOOK_BACK)) {
          watch.houseFills.add(fill);
        }
      }
    }

    watches.add(watch);
    day.wake(nowNs() + span(FRONT_FOLLOW));
  }

  @Override
  void filled(Fill fill) {
    for (Watch watch : watches) {
      Order client = watch.client;
      if (fill.order == client || (fill.order.party == client.party && fill.order.names(client))) {
        watch.clientFills.add(fill);
      } else if (isFirms(fill.order) && watch.houseFills.size() < MAX_FILLS) {
        watch.houseFills.add(fill);
      }

      if (client.hasEnded()) {
        day.wake(nowNs());
      }
    }
  }

  @Override
  void ended(Order order, long unfilled) {
    for (Watch watch : watches) {
      if (watch.client == order) {
        day.wake(nowNs());
      }
    }
  }

  @Override
  void wake() {
    for (Watch watch : List.copyOf(watches)) {
      if (watch.client.hasEnded() || isDue(watch.client.enteredNs() + span(FRONT_FOLLOW))) {
        watches.remove(watch);
        judge(watch);
      }
    }
  }

  @Override
  int size() {
    return watches.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(watches, Watch::new);
  }

  private void judge(Watch watch) {
    if (Fill.total(watch.clientFills) == 0) {
      return;
    }

    Map<String, List<Fill>> byOwner = new LinkedHashMap<>();
    for (Fill fill : watch.houseFills) {
      Owner owner = fill.order.party.owner;
      if (owner != null && owner != watch.client.party.owner && !owner.makesMarket()) {
        byOwner.computeIfAbsent(owner.name, name -> new ArrayList<>()).add(fill);
      }
    }

    byOwner.values().forEach(fills -> judge(watch, fills));
  }

  private void judge(Watch watch, List<Fill> all) {
    Order client = watch.client;
    Side side = client.side;
    Owner owner = all.get(0).order.owner();
    double clientPrice = Fill.averagePrice(watch.clientFills);
    long lastNs = watch.clientFills.get(watch.clientFills.size() - 1).tsNs();
    List<Fill> ahead =
        all.stream()
            .filter(fill -> fill.side() == side && fill.tsNs() <= lastNs && fill.order.watched)
            .filter(fill -> !wasWorking(fill, client) && !fill.order.names(client))
            .filter(fill -> !"RISKLESS_PRINCIPAL".equals(fill.order.capacity))
            .filter(fill -> side.sign() * (clientPrice - fill.price) > 0)
            .toList();
    long quantity = Fill.total(ahead);
    if (quantity == 0) {
      return;
    }

    long untilNs = ahead.get(ahead.size() - 1).tsNs();
    long against =
        Fill.total(all.stream().filter(f -> f.side() != side && f.tsNs() <= untilNs).toList());
    double advantage = ticks(side.sign() * (clientPrice - Fill.averagePrice(ahead)));
    Finding finding =
        day.finding(Rule.FRONT_RUNNING, owner)
            .atLeast("client_median_order_ratio", watch.medianRatio, FRONT_MEDIAN_RATIO)
            .atLeast(
                "house_median_order_ratio",
                (double) quantity / day.market.medianOrder(owner),
                FRONT_HOUSE_RATIO)
            .atLeast("direction_share", (double) quantity / (quantity + against), FRONT_DIRECTION)
            .note("advantage_ticks", advantage);
    if (watch.touchRatio >= limit(FRONT_TOUCH_RATIO)) {
      finding.atLeast("client_touch_ratio", watch.touchRatio, FRONT_TOUCH_RATIO).points(10);
    } else {
      finding.atLeast("client_volume_share", watch.volumeShare, FRONT_VOLUME);
      finding.points(day.market.hasBook() ? -5 : 0);
    }

    if (!finding.holds()) {
      return;
    }

    Order first = ahead.get(0).order;
    ahead.forEach(fill -> finding.event(fill.order.entry));
    day.raise(
        finding
            .restsOn(ahead, 0)
            .order(client)
            .points(20, advantage, 0, 5)
            .points(first.party.type == AccountType.STAFF ? 10 : 0)
            .points(Rows.same(first.trader, client.trader) ? 10 : 0)
            .says(
                "%s %s %s at %s ahead of a client's order to %s %s, which got %s."
                    .formatted(
                        owner.name,
                        side.pastTense(),
                        Words.quantity(quantity),
                        Words.price(Fill.averagePrice(ahead)),
                        side.word(),
                        Words.quantity(client.quantity),
                        Words.price(clientPrice))));
  }

  /** Whether the fill's order was resting before the firm can have known of the client's. */
  private boolean wasWorking(Fill fill, Order client) {
    long enteredNs = fill.order.enteredNs();
    return enteredNs < client.receivedNs
        && (fill.tsNs() >= client.receivedNs
            || enteredNs < client.receivedNs - span(FRONT_LOOK_BACK));
  }

  private static boolean isClients(Order order) {
    return switch (order.party.type) {
      case CLIENT, OMNIBUS -> true;
      case HOUSE, STAFF -> false;
      case UNKNOWN -> "AGENCY".equals(order.capacity);
    };
  }

  private static boolean isFirms(Order order) {
    return switch (order.party.type) {
      case HOUSE, STAFF -> true;
      case CLIENT, OMNIBUS -> false;
      case UNKNOWN -> "PRINCIPAL".equals(order.capacity) || "PROPRIETARY".equals(order.capacity);
    };
  }
}
