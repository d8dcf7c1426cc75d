package io.tapelake.benchmarks.itch;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The usual book on JDK collections: one hash map of all orders, and a tree of levels for each side
 * of each symbol. An order knows its level and its neighbours in the queue, so it leaves without a
 * search unless it empties the level.
 */
final class JdkBooks {
  private final Map<Long, Order> orders = new HashMap<>();
  private final @Nullable Book[] books = new Book[Books.LOCATE_CODES];

  private static final class Book {
    final NavigableMap<Long, Level> bids = new TreeMap<>(Comparator.reverseOrder());
    final NavigableMap<Long, Level> asks = new TreeMap<>();
  }

  private static final class Level {
    final NavigableMap<Long, Level> side;
    final long price;
    long shares;
    int orders;
    @Nullable Order first;
    @Nullable Order last;

    Level(NavigableMap<Long, Level> side, long price) {
      this.side = side;
      this.price = price;
    }
  }

  private static final class Order {
    final long reference;
    final Level level;
    long shares;
    @Nullable Order ahead;
    @Nullable Order behind;

    Order(long reference, Level level, long shares) {
      this.reference = reference;
      this.level = level;
      this.shares = shares;
    }
  }

  void add(int locate, long reference, boolean buy, long price, long shares) {
    Book book = books[locate];
    if (book == null) {
      book = new Book();
      books[locate] = book;
    }

    add(buy ? book.bids : book.asks, reference, price, shares);
  }

  void reduce(long reference, long shares) {
    Order order = orders.get(reference);
    if (order != null && shares < order.shares) {
      order.shares -= shares;
      order.level.shares -= shares;
    } else {
      delete(reference);
    }
  }

  void delete(long reference) {
    Order order = orders.remove(reference);
    if (order != null) {
      unlink(order);
    }
  }

  void replace(long previous, long reference, long price, long shares) {
    Order order = orders.remove(previous);
    if (order != null) {
      unlink(order);
      add(order.level.side, reference, price, shares);
    }
  }

  void describe(BookDigest digest) {
    for (int locate = 0; locate < books.length; locate++) {
      Book book = books[locate];
      if (book != null) {
        describe(digest, locate, true, book.bids);
        describe(digest, locate, false, book.asks);
      }
    }
  }

  private void add(NavigableMap<Long, Level> side, long reference, long price, long shares) {
    Level level = side.computeIfAbsent(price, key -> new Level(side, key));
    Order order = new Order(reference, level, shares);
    order.ahead = level.last;
    if (level.last == null) {
      level.first = order;
    } else {
      level.last.behind = order;
    }

    level.last = order;
    level.shares += shares;
    level.orders++;
    Order displaced = orders.put(reference, order);
    if (displaced != null) {
      unlink(displaced);
    }
  }

  private static void unlink(Order order) {
    Level level = order.level;
    level.shares -= order.shares;
    if (--level.orders == 0) {
      level.side.remove(level.price);
      return;
    }

    if (order.ahead == null) {
      level.first = order.behind;
    } else {
      order.ahead.behind = order.behind;
    }

    if (order.behind == null) {
      level.last = order.ahead;
    } else {
      order.behind.ahead = order.ahead;
    }
  }

  private static void describe(BookDigest digest, int locate, boolean buy, Map<Long, Level> side) {
    for (Level level : side.values()) {
      digest.level(locate, buy, level.price, level.shares, level.orders);
      for (Order order = level.first; order != null; order = order.behind) {
        digest.order(order.reference, level.price, order.shares);
      }
    }
  }
}
