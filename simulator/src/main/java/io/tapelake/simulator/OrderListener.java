package io.tapelake.simulator;

/** Hears what becomes of the firm's orders, each time after the order has changed. */
interface OrderListener {
  void accepted(Order order);

  /** A pegged order is replaced by the venue, and any other by its owner. */
  void replaced(Order order);

  /** The venue showed the order under a new reference: an iceberg's refill, or on a new day. */
  void restated(Order order);

  void filled(Fill fill);

  void busted(Fill fill);

  void ended(Order order, int shares, Ending ending);
}
