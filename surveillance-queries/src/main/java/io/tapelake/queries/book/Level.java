package io.tapelake.queries.book;

import io.tapelake.detection.Levels;
import io.tapelake.detection.Side;
import java.util.ArrayList;
import java.util.List;

/** The displayed orders at one price. Its price and quantity count hundred-millionths. */
public record Level(Side side, long price, long quantity, int orders) {
  /** Up to so many of each side: the bids and then the offers, each with the best first. */
  public static List<Level> best(Book book, int depth) {
    List<Level> best = new ArrayList<>();
    for (Side side : Side.values()) {
      Levels levels = book.levels(side);
      for (int i = 0; i < Math.min(depth, levels.size()); i++) {
        best.add(new Level(side, levels.price(i), levels.quantity(i), levels.orders(i)));
      }
    }

    return best;
  }
}
