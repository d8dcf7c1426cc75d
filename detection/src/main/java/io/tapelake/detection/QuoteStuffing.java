package io.tapelake.detection;

import static io.tapelake.detection.Parameter.STUFF_BASELINE;
import static io.tapelake.detection.Parameter.STUFF_CANCELLED;
import static io.tapelake.detection.Parameter.STUFF_FILLED;
import static io.tapelake.detection.Parameter.STUFF_LIFE;
import static io.tapelake.detection.Parameter.STUFF_MESSAGES;
import static io.tapelake.detection.Parameter.STUFF_TRAFFIC;
import static io.tapelake.detection.Parameter.STUFF_WINDOW;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** An owner floods one instrument with orders that live for milliseconds. */
final class QuoteStuffing extends Detector {
  private static final int CHECKS_A_WINDOW = 20;
  private final Map<String, Flow> flows = new LinkedHashMap<>();

  private static final class Flow implements Stored {
    /** New orders and replaces. */
    final Series placed = new Series(5 * Times.MILLISECOND, 0);

    /** When each withdrawal in the window was, and how long its order had stood. */
    final LongArrayList times = new LongArrayList();

    final LongArrayList lives = new LongArrayList();
    long quietUntilNs;

    /** Messages in reported floods, which are no part of the owner's baseline. */
    long reported;

    void forgetBefore(long timeNs) {
      int count = 0;
      while (count < times.size() && times.getLong(count) < timeNs) {
        count++;
      }

      times.removeElements(0, count);
      lives.removeElements(0, count);
      placed.forgetBefore(timeNs);
    }

    @Override
    public void transfer(Archive archive) {
      placed.transfer(archive);
      archive.values(times, 0L, archive::number);
      archive.values(lives, 0L, archive::number);
      quietUntilNs = archive.number(quietUntilNs);
      reported = archive.number(reported);
    }
  }

  QuoteStuffing(Day day) {
    super(day);
  }

  @Override
  void entered(Order order) {
    flow(order).placed.add(nowNs(), 1);
  }

  @Override
  void replaced(Order order, long oldLeaves) {
    entered(order);
    withdrawn(order);
  }

  @Override
  void ended(Order order, long unfilled) {
    if (order.state == Order.State.PULLED) {
      withdrawn(order);
    }
  }

  @Override
  void wake() {
    flows.values().forEach(flow -> flow.forgetBefore(nowNs() - span(STUFF_WINDOW)));
    flows.values().removeIf(f -> f.times.isEmpty() && f.placed.size() == 0 && f.reported == 0);
  }

  @Override
  int size() {
    return flows.size();
  }

  @Override
  public void transfer(Archive archive) {
    archive.all(flows, Flow::new);
  }

  private void withdrawn(Order order) {
    Flow flow = flow(order);
    flow.times.add(nowNs());
    flow.lives.add(nowNs() - order.movedNs);
    long fromNs = nowNs() - span(STUFF_WINDOW);
    Owner owner = order.owner();
    long messages = owner.traffic.messages.since(fromNs);
    if (messages < limit(STUFF_MESSAGES) || nowNs() < flow.quietUntilNs) {
      return;
    }

    flow.quietUntilNs = nowNs() + span(STUFF_WINDOW) / CHECKS_A_WINDOW;
    flow.forgetBefore(fromNs);
    long[] lives = flow.lives.longStream().sorted().toArray();
    long life = lives[lives.length / 2];
    double placed = Math.max(1, flow.placed.since(fromNs));
    double share = (double) messages / Math.max(messages, day.market.messagesSince(fromNs));
    long earlier = Math.max(0, owner.traffic.messages.before(fromNs) - flow.reported);
    long earlierNs = Math.max(Times.MINUTE, fromNs - owner.traffic.firstNs());
    double baseline = Math.max(1, (double) earlier * span(STUFF_WINDOW) / earlierNs);
    long fills = owner.fills.stream().filter(fill -> fill.tsNs() >= fromNs).count();
    Finding finding =
        day.finding(Rule.QUOTE_STUFFING, owner)
            .atLeast("messages", (double) messages, STUFF_MESSAGES)
            .atLeast("baseline_ratio", messages / baseline, STUFF_BASELINE)
            .atLeast("traffic_share", share, STUFF_TRAFFIC)
            .atLeast("cancelled_share", Math.min(1, lives.length / placed), STUFF_CANCELLED)
            .atMost("median_life_seconds", (double) life, STUFF_LIFE)
            .atMost("filled_share", fills / placed, STUFF_FILLED);
    if (!finding.holds()) {
      return;
    }

    flow.quietUntilNs = nowNs() + span(STUFF_WINDOW);
    flow.reported += messages;
    owner.pulled.stream().filter(each -> each.endedNs() >= fromNs).forEach(finding::order);
    finding.order(order);
    finding.startNs = Math.min(finding.startNs, flow.times.getLong(0));
    finding.omitted = Math.max(0, messages - finding.events.size());
    day.raise(
        finding
            .points(20, messages / limit(STUFF_MESSAGES), 1, 4)
            .points(day.market.hasBook() ? -5 : 0)
            .points(day.market.hasBook() ? 25 : 10, share, 0.5, 1)
            .says(
                "%s sent %s within %s, %s of the traffic seen, for orders that typically lived %s."
                    .formatted(
                        owner.name,
                        Words.count(messages, "message"),
                        Words.duration(span(STUFF_WINDOW)),
                        Words.percent(share),
                        Words.duration(life))));
  }

  private Flow flow(Order order) {
    return flows.computeIfAbsent(order.owner().name, name -> new Flow());
  }
}
