package io.tapelake.detection;

import static io.tapelake.detection.Parameter.LAYER_MOVES;
import static io.tapelake.detection.Parameter.SPOOF_AGE;
import static io.tapelake.detection.Parameter.SPOOF_DEPTH_TICKS;
import static io.tapelake.detection.Parameter.SPOOF_FILL_AFTER;
import static io.tapelake.detection.Parameter.SPOOF_SIZE_RATIO;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds what an owner showed against one of its fills, at the fill or just before it. */
final class Baits {
  private Baits() {}

  /** The most that was shown at one instant, or null if the other side showed about as much. */
  static @Nullable Bait against(Fill fill, Owner owner, Day day) {
    Side side = fill.side().opposite();
    long sinceNs = day.nowNs - day.parameters.nanos(SPOOF_FILL_AFTER);
    List<Order> candidates = new ArrayList<>();
    for (Order order : owner.pulled) {
      if (order.side == side && order.endedNs() >= sinceNs && isFresh(order, day)) {
        candidates.add(order);
      }
    }

    int pulled = candidates.size();
    for (Order order : owner.working) {
      if (order.side == side && isFresh(order, day)) {
        candidates.add(order);
      }
    }

    // Quotes that follow one another do not add up, so try the instant before each cancel.
    long atNs = day.nowNs;
    long size = shownAt(candidates, atNs);
    for (Order order : candidates.subList(0, pulled)) {
      long earlier = shownAt(candidates, order.endedNs());
      if (earlier > size) {
        size = earlier;
        atNs = order.endedNs();
      }
    }

    if (size == 0) {
      return null;
    }

    Bait bait = new Bait();
    for (Order order : candidates) {
      if (shownAt(order, atNs) > 0) {
        bait.add(order, shownAt(order, atNs));
      }
    }

    bait.opposite = opposite(fill, owner, Math.max(sinceNs, bait.lastEntryNs()));
    if (size < day.parameters.of(SPOOF_SIZE_RATIO) * bait.opposite) {
      return null;
    }

    bait.owner = owner;
    bait.side = side;
    bait.fills.add(fill);
    bait.medianOrder = day.market.medianOrder(owner);
    bait.priceBefore = day.market.mids.before(bait.firstEntryNs());
    measureDepth(bait, day);
    return bait;
  }

  private static boolean isFresh(Order order, Day day) {
    return !order.reported
        && order.kind == Order.Kind.RESTING
        && (day.nowNs - order.movedNs <= day.parameters.nanos(SPOOF_AGE)
            || order.moves >= day.parameters.of(LAYER_MOVES));
  }

  /** The size shown on the fill's side just before it, with what was only just cancelled. */
  private static long opposite(Fill fill, Owner owner, long sinceNs) {
    long cancelled = 0;
    for (Order order : owner.pulled) {
      if (order.side == fill.side() && order.endedNs() >= sinceNs) {
        cancelled = Math.max(cancelled, order.lastShown);
      }
    }

    Order order = fill.order;
    long others = owner.shown(fill.side()) - order.countedShown;
    return Math.max(cancelled, others + (fill.aggressive || !order.watched ? 0 : order.lastShown));
  }

  private static void measureDepth(Bait bait, Day day) {
    long best = day.market.best(bait.side);
    if (best != Rows.NONE) {
      int sign = bait.side.sign();
      long edge =
          best - sign * Math.round(day.terms.tick() * (day.parameters.of(SPOOF_DEPTH_TICKS) - 1));
      bait.nearTouch = bait.sum(leg -> sign * (leg.price - edge) >= 0 ? leg.size : 0);
      // What was cancelled before the fill has left the book.
      bait.depth =
          day.market.depthThrough(bait.side, edge)
              + bait.sum(
                  leg -> leg.order.hasEnded() && sign * (leg.price - edge) >= 0 ? leg.size : 0);
    }
  }

  private static long shownAt(List<Order> orders, long timeNs) {
    long sum = 0;
    for (Order order : orders) {
      sum += shownAt(order, timeNs);
    }

    return sum;
  }

  private static long shownAt(Order order, long timeNs) {
    if (order.enteredNs() > timeNs || order.endedNs() < timeNs) {
      return 0;
    }

    return order.hasEnded() ? order.lastShown : order.shown();
  }
}
