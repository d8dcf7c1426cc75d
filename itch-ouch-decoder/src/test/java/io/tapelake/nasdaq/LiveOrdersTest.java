package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LiveOrdersTest {
  private final Random random = new Random(1);
  private final LiveOrders.Order order = new LiveOrders.Order();

  @Test
  void agreesWithAPlainMapAsItGrows() {
    for (int references : List.of(1, 60, 3_000)) {
      LiveOrders live = new LiveOrders();
      Map<Long, List<Object>> model = new HashMap<>();
      long[] pool = random.longs(references).toArray();
      pool[0] = 0;
      for (int i = 0; i < 20_000; i++) {
        long reference = pool[random.nextInt(references)];
        switch (random.nextInt(3)) {
          case 0 ->
              assertThat(fieldsIf(live.get(reference, order))).isEqualTo(model.get(reference));
          case 1 ->
              assertThat(fieldsIf(live.remove(reference, order)))
                  .isEqualTo(model.remove(reference));
          default -> {
            draw();
            assertThat(live.put(reference, order))
                .isEqualTo(model.put(reference, fieldsIf(true)) != null);
          }
        }

        assertThat(live.size()).isEqualTo(model.size());
      }
    }
  }

  private void draw() {
    order.hasStock = random.nextBoolean();
    order.stock = random.nextLong();
    order.side = random.nextInt(1 << 8);
    order.participant = random.nextLong(1L << 32);
    order.locate = random.nextInt(1 << 16);
    order.price = random.nextLong(1L << 32);
    order.shares = random.nextLong(1L << 32);
  }

  private @Nullable List<Object> fieldsIf(boolean found) {
    return found
        ? List.of(
            order.hasStock,
            order.stock,
            order.side,
            order.participant,
            order.locate,
            order.price,
            order.shares)
        : null;
  }
}
