package io.tapelake.detection;

import static io.tapelake.detection.Parameter.CROWD_RATIO;
import static io.tapelake.detection.Parameter.LAYER_BUILD;
import static io.tapelake.detection.Parameter.LAYER_MOVES;
import static io.tapelake.detection.Parameter.LAYER_ORDERS;
import static io.tapelake.detection.Parameter.LAYER_PRICES;
import static io.tapelake.detection.Parameter.SPOOF_AWAY_TICKS;
import static io.tapelake.detection.Parameter.SPOOF_CANCEL_WITHIN;
import static io.tapelake.detection.Parameter.SPOOF_DEPTH_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.SPOOF_DEPTH_SHARE;
import static io.tapelake.detection.Parameter.SPOOF_EXECUTED;
import static io.tapelake.detection.Parameter.SPOOF_MANUAL_CANCEL_WITHIN;
import static io.tapelake.detection.Parameter.SPOOF_MARKET_MOVE;
import static io.tapelake.detection.Parameter.SPOOF_MEDIAN_RATIO;
import static io.tapelake.detection.Parameter.SPOOF_RENEWED;
import static io.tapelake.detection.Parameter.SPOOF_SETTLE;
import static io.tapelake.detection.Parameter.SPOOF_SIZE_RATIO;
import static io.tapelake.detection.Parameter.SPOOF_WITHDRAWN;

import java.util.ArrayList;
import java.util.List;

/**
 * Spoofing and layering: size shown on one side, a fill on the other, then withdrawal. It is
 * layering if the size was several orders at several prices, so one occurrence is never both.
 */
final class Spoofing extends Detector {
  private static final int MAX_FILLS = 100;
  private final List<Bait> baits = new ArrayList<>();

  Spoofing(Day day) {
    super(day);
  }

  @Override
  void filled(Fill fill) {
    Owner owner = fill.order.party.owner;
    if (owner == null || fill.auction) {
      return;
    }

    Bait bait = Baits.against(fill, owner, day);
    if (bait != null && !large(bait, day.finding(Rule.SPOOFING, owner)).holds()) {
      bait = null;
    }

    for (Bait known : baits) {
      if (known.owner == owner && known.side != fill.side()) {
        if (known.withdrawnNs == Times.NEVER && bait != null && overlap(known, bait)) {
          // The bait as it stands now takes over, with the fills so far.
          bait.fills.addAll(0, known.fills.subList(0, Math.min(known.fills.size(), MAX_FILLS)));
          baits.remove(known);
          break;
        }

        if (known.withdrawnNs != Times.NEVER && (bait == null || overlap(known, bait))) {
          known.fills.add(fill);
          return;
        }
      }
    }

    if (bait != null) {
      baits.add(bait);
      day.wake(deadlineNs(bait));
      review(owner);
    }
  }

  @Override
  void replaced(Order order, long oldLeaves) {
    review(order.owner());
  }

  @Override
  void ended(Order order, long unfilled) {
    review(order.owner());
  }

  @Override
  void wake() {
    for (Bait bait : List.copyOf(baits)) {
      if (bait.withdrawnNs != Times.NEVER) {
        if (isDue(bait.withdrawnNs + span(SPOOF_SETTLE))) {
          baits.remove(bait);
          judge(bait);
        }
      } else if (isDue(deadlineNs(bait)) && !mayKeepMoving(bait)) {
        baits.remove(bait);
      }
    }
  }

  @Override
  int size() {
    return baits.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(baits, Bait::new);
  }

  private void review(Owner owner) {
    for (Bait bait : baits) {
      if (bait.owner == owner
          && bait.withdrawnNs == Times.NEVER
          && (nowNs() <= deadlineNs(bait) || isMoving(bait))
          && withdrawnShare(bait) >= limit(SPOOF_WITHDRAWN)) {
        bait.withdrawnNs = nowNs();
        day.wake(nowNs() + span(SPOOF_SETTLE));
      }
    }
  }

  private void judge(Bait bait) {
    boolean layered = isLayered(bait);
    boolean moving = isMoving(bait);
    long size = bait.size();
    long firstGoneNs =
        bait.legs.stream()
            .mapToLong(leg -> Math.min(leg.order.latest.tsNs(), bait.withdrawnNs))
            .filter(timeNs -> timeNs > bait.lastEntryNs())
            .min()
            .orElse(bait.withdrawnNs);
    long renewed = 0;
    for (Order order : bait.owner.working) {
      renewed += order.side == bait.side && order.enteredNs() >= firstGoneNs ? order.shown() : 0;
    }

    double ratio = (double) size / Math.max((double) bait.opposite, size / 100.0);
    long delayNs = bait.withdrawnNs - bait.lastFillNs();

    Finding finding =
        large(bait, day.finding(layered ? Rule.LAYERING : Rule.SPOOFING, bait.owner))
            .atLeast("size_ratio", ratio, SPOOF_SIZE_RATIO)
            .atLeast("withdrawn_share", withdrawnShare(bait), SPOOF_WITHDRAWN)
            .atMost("executed_share", bait.executedShare(), SPOOF_EXECUTED)
            .atMost("renewed_share", (double) renewed / size, SPOOF_RENEWED);
    unprompted(bait, firstGoneNs, finding);
    if (moving) {
      finding.atLeast("moves_per_order", bait.averageMoves(), LAYER_MOVES);
    } else {
      finding.atMost("seconds_to_withdrawal", (double) Math.max(0, delayNs), window(bait));
    }

    if (layered) {
      finding
          .atLeast("orders", bait.legs.size(), LAYER_ORDERS)
          .atLeast("prices", (double) bait.prices(), LAYER_PRICES);
    }

    if (!finding.holds() || Fill.total(bait.fills) == 0) {
      return;
    }

    for (Bait.Leg leg : bait.legs) {
      leg.order.reported = true;
      finding.order(leg.order);
    }

    bait.fills.forEach(fill -> finding.event(fill.order.watched ? fill.order.entry : fill.event));
    finding.restsOn(bait.fills, 0).points(20, ratio, 2, 10).points(5, bait.legs.size(), 1, 5);
    scoreByBook(bait, finding);
    day.raise(finding.says(sentence(bait, moving, delayNs)));
  }

  /** Tests that it was large: beside the usual order or, with a book, beside the depth. */
  private Finding large(Bait bait, Finding finding) {
    double share = bait.depth == 0 ? 0 : Math.min(1, (double) bait.nearTouch / bait.depth);
    if (bait.medianOrder == 0) {
      // With nobody else's orders to compare, size cannot clear it.
      return finding.points(-10);
    }

    double multiple = (double) bait.size() / bait.medianOrder;
    if (multiple >= limit(SPOOF_MEDIAN_RATIO) || bait.depth == 0) {
      return finding.atLeast("median_order_ratio", multiple, SPOOF_MEDIAN_RATIO);
    }

    return finding
        .atLeast("depth_share", share, SPOOF_DEPTH_SHARE)
        .atLeast("median_order_ratio", multiple, SPOOF_DEPTH_MEDIAN_RATIO);
  }

  /**
   * Tests that the withdrawal did not follow a market-wide move. Cancels come in clusters, so with
   * a book a crowd of them is an excuse only if the price had just moved too.
   */
  private void unprompted(Bait bait, long goneNs, Finding finding) {
    // What the orders themselves did to the mid is no excuse.
    long fromNs =
        Math.min(goneNs, Math.max(goneNs - span(SPOOF_CANCEL_WITHIN), bait.lastEntryNs() + 1));
    long before = day.market.mids.before(fromNs);
    long then = day.market.mids.before(goneNs);
    if (before != Rows.NONE) {
      double move = ticks((double) Math.abs(then - before));
      if (move <= limit(SPOOF_MARKET_MOVE)) {
        finding.atMost("market_move_ticks", move, SPOOF_MARKET_MOVE);
        return;
      }
    }

    long leadNs = before == Rows.NONE ? goneNs - span(SPOOF_SETTLE) : fromNs;
    double crowding = day.market.crowding(bait.owner, leadNs, nowNs());
    finding.atMost("crowd_ratio", crowding, CROWD_RATIO);
  }

  private void scoreByBook(Bait bait, Finding finding) {
    if (bait.depth > 0) {
      double share = Math.min(1, (double) bait.nearTouch / bait.depth);
      finding.note("share_of_depth", share).points(-10).points(25, share, 0, 0.6);
    }

    long atFill = day.market.mids.before(bait.lastFillNs());
    if (bait.priceBefore != Rows.NONE && atFill != Rows.NONE) {
      double moved = ticks((double) bait.side.sign() * (atFill - bait.priceBefore));
      finding.note("mid_move_ticks", moved).points(10, moved, 0, 1);
    }
  }

  private String sentence(Bait bait, boolean moving, long delayNs) {
    return "%s showed %s to %s in %s at %s%s, %s %s at %s, and withdrew %s of what it showed %s %s."
        .formatted(
            bait.owner.name,
            Words.quantity(bait.size()),
            bait.side.word(),
            Words.count(bait.legs.size(), "order"),
            Words.count(bait.prices(), "price"),
            moving ? " that it kept moving" : "",
            bait.side.opposite().pastTense(),
            Words.quantity(Fill.total(bait.fills)),
            Words.price(Fill.averagePrice(bait.fills)),
            Words.percent(withdrawnShare(bait)),
            delayNs > 0 ? Words.duration(delayNs) : "just",
            delayNs > 0 ? "later" : "before");
  }

  private double withdrawnShare(Bait bait) {
    // Layers that follow the market are repriced all the time, so only their cancels count.
    double away = limit(SPOOF_AWAY_TICKS) * day.terms.tick();
    return bait.withdrawnShare(isMoving(bait) ? Double.POSITIVE_INFINITY : away);
  }

  private boolean isLayered(Bait bait) {
    return bait.legs.size() >= limit(LAYER_ORDERS)
        && bait.prices() >= limit(LAYER_PRICES)
        && (bait.lastEntryNs() - bait.firstEntryNs() <= span(LAYER_BUILD)
            || bait.averageMoves() >= limit(LAYER_MOVES));
  }

  private boolean isMoving(Bait bait) {
    return bait.averageMoves() >= limit(LAYER_MOVES) && isLayered(bait);
  }

  private boolean mayKeepMoving(Bait bait) {
    return isLayered(bait)
        && bait.executedShare() <= limit(SPOOF_EXECUTED)
        && bait.legs.stream().anyMatch(leg -> !leg.order.hasEnded());
  }

  private long deadlineNs(Bait bait) {
    return bait.lastFillNs() + span(window(bait));
  }

  private static Parameter window(Bait bait) {
    return bait.legs.get(0).order.manual ? SPOOF_MANUAL_CANCEL_WITHIN : SPOOF_CANCEL_WITHIN;
  }

  private static boolean overlap(Bait a, Bait b) {
    return a.legs.stream().anyMatch(x -> b.legs.stream().anyMatch(y -> x.order == y.order));
  }
}
