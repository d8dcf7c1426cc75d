package io.tapelake.simulator;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An order along its whole replace chain. One without an account is anonymous. */
final class Order {
  static final int BUY = 1;
  static final int SELL = -1;
  static final int MARKET = 0;
  static final int SHOW_ALL = Integer.MAX_VALUE;

  /** With FIX's and OUCH's codes. */
  enum Validity {
    DAY('0', '0', 'N'),
    UNTIL_CANCELED('1', '0', 'N'),
    TIMED('6', '6', 'N'),
    IMMEDIATE('3', '3', 'N'),
    AT_OPEN('2', '0', 'O'),
    AT_CLOSE('7', '0', 'C');

    final char fix;
    final char ouch;
    final char cross;

    Validity(char fix, char ouch, char cross) {
      this.fix = fix;
      this.ouch = ouch;
      this.cross = cross;
    }
  }

  final @Nullable Account account;
  final int side;
  OrderBook book;
  int price;
  int shares;
  Validity validity = Validity.DAY;

  /** The most that shows at once: 0 for a hidden order. */
  int display = SHOW_ALL;

  boolean planted;
  boolean allowsSelfMatch;
  int leaves;
  int shown;
  int filled;
  long filledCents;
  long reference;
  long enteredAt;
  long changedAt;

  private @Nullable Ticket ticket;

  Order(@Nullable Account account, OrderBook book, int side, int shares, int price) {
    this.account = account;
    this.book = book;
    this.side = side;
    this.shares = shares;
    this.price = price;
  }

  boolean isLive() {
    return leaves > 0;
  }

  boolean isForAuction() {
    return validity.cross != 'N';
  }

  /** Whether this order would trade at that price. */
  boolean accepts(int cents) {
    return price == MARKET || side * (price - cents) >= 0;
  }

  double averagePrice() {
    return filledCents / (double) Math.max(filled, 1);
  }

  Account firmAccount() {
    return Objects.requireNonNull(account);
  }

  /** Made on first use, since most orders are anonymous and need none. */
  Ticket ticket() {
    if (ticket == null) {
      this.ticket = new Ticket();
    }

    return ticket;
  }
}
