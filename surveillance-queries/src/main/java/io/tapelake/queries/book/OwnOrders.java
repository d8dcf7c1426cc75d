package io.tapelake.queries.book;

import io.tapelake.detection.Side;
import io.tapelake.queries.Rows;
import io.tapelake.queries.Trino;
import io.tapelake.queries.asof.Pins;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the firm's orders in a book, by the venue's order reference. It asks Trino, so it finds
 * only those that the person asking may see.
 */
public final class OwnOrders {
  // Trino takes a statement of up to a million characters.
  private static final int REFERENCES_A_QUERY = 30_000;

  private final Trino trino;
  private final @Nullable Pins pins;

  /** Reads {@code orders} at these pins, or as it is now if they are null. */
  public OwnOrders(Trino trino, @Nullable Pins pins) {
    this.trino = trino;
    this.pins = pins;
  }

  /** Those of these orders of the book that are the firm's, by reference. */
  public Map<Long, OwnOrder> among(Book book, List<RestingOrder> orders) {
    Map<Long, OwnOrder> own = new HashMap<>();
    String sql = pins == null ? sql() : pins.sql(sql());
    for (int from = 0; from < orders.size(); from += REFERENCES_A_QUERY) {
      String references =
          orders.subList(from, Math.min(orders.size(), from + REFERENCES_A_QUERY)).stream()
              .map(order -> Long.toString(order.reference()))
              .collect(Collectors.joining(","));
      String date = TradingDay.of(book.lastNs()).date().toString();
      trino.query(
          sql, List.of(date, book.venue(), book.symbol(), references), new Matches(book, own));
    }

    return own;
  }

  private static String sql() {
    try (InputStream in = OwnOrders.class.getResourceAsStream("own-orders.sql")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Matches(Book book, Map<Long, OwnOrder> own) implements Rows {
    @Override
    public void start(List<String> columns) {}

    @Override
    public void add(List<@Nullable Object> row) {
      long reference = ((Number) Objects.requireNonNull(row.get(0))).longValue();
      RestingOrder order = book.order(reference);
      Side side = Side.of((String) row.get(1));
      // A broker's own id for an order may happen to be a number that the venue uses.
      if (order != null && (side == null || side == order.side())) {
        own.putIfAbsent(
            reference,
            new OwnOrder(
                (String) row.get(2),
                (String) row.get(3),
                (String) row.get(4),
                (String) row.get(5)));
      }
    }
  }
}
