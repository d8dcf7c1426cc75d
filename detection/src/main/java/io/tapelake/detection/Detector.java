package io.tapelake.detection;

/**
 * One or two rules, for one symbol and one trading date. It hears only of events that came on time,
 * after orders, owners and the market have taken them. It must act on event time alone, and iterate
 * only over collections with a fixed order.
 */
abstract class Detector implements Stored {
  final Day day;

  Detector(Day day) {
    this.day = day;
  }

  /** The firm first knew of an order, which need not have an owner. */
  void received(Order order) {}

  /** An owner's order began to work. */
  void entered(Order order) {}

  /** An owner changed the price or size of an order. Its {@code movedNs} is still the old one. */
  void replaced(Order order, long oldLeaves) {}

  /** An owner's order ended, with this much unfilled. */
  void ended(Order order, long unfilled) {}

  /** A fill, which need not have an owner. */
  void filled(Fill fill) {}

  /** Two of the firm's fills are the sides of one trade. */
  void matched(Fill first, Fill second) {}

  /** The opening auction took place. */
  void opened() {}

  /** Acts on what is due, and asks again to be {@linkplain Day#wake woken} for what is not. */
  void wake() {}

  /** The trading date is over. */
  void endDay() {}

  /** How many things it remembers. */
  abstract int size();

  final long nowNs() {
    return day.nowNs;
  }

  final double limit(Parameter parameter) {
    return day.parameters.of(parameter);
  }

  final long span(Parameter parameter) {
    return day.parameters.nanos(parameter);
  }

  /** Whether a deadline has come. If not, the detector will be woken for it. */
  final boolean isDue(long deadlineNs) {
    if (deadlineNs > day.nowNs) {
      day.wake(deadlineNs);
    }

    return deadlineNs <= day.nowNs;
  }

  final double ticks(double priceChange) {
    return priceChange / day.terms.tick();
  }
}
