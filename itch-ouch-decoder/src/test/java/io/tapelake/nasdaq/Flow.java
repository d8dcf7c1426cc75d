package io.tapelake.nasdaq;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded ITCH and OUCH 5.0 messages in which later ones depend on earlier ones. */
final class Flow {
  private long time = Wire.OPEN;

  static List<byte[]> itch(int count, long seed) {
    Random random = new Random(seed);
    List<byte[]> messages = new ArrayList<>();
    List<long[]> live = new ArrayList<>();
    for (long number = 1; number <= count; number++) {
      int kind = live.isEmpty() ? 0 : random.nextInt(6);
      long[] order = kind < 2 ? new long[] {number, 300} : live.remove(random.nextInt(live.size()));
      long price = 1_000_000L + random.nextInt(100);
      messages.add(
          switch (kind) {
            case 0 -> Wire.add(number, 'B', 300, "BRK B", price);
            case 1 ->
                Wire.itch('F')
                    .u(8, number)
                    .text("S")
                    .u(4, 300)
                    .text(8, "MSFT")
                    .u(4, price)
                    .text("GSCO")
                    .bytes();
            case 2 -> Wire.delete(order[0]);
            case 3 -> Wire.replace(order[0], number, 200, price);
            default -> Wire.execute(order[0], 100, number);
          });
      if (kind == 3) {
        live.add(new long[] {number, 200});
      } else if (kind < 2 || (kind > 3 && order[1] > 100)) {
        live.add(new long[] {order[0], kind < 2 ? 300 : order[1] - 100});
      }
    }

    return messages;
  }

  /** The exchange's side: every order is opened, then all are replaced, then all are finished. */
  static List<byte[]> ouch(int orders) {
    Flow flow = new Flow();
    List<byte[]> messages = new ArrayList<>(List.of(flow.out('S').text("S").bytes()));
    for (int i = 1; i <= orders; i++) {
      messages.add(flow.accepted(i, 500));
      messages.add(flow.executed(i, 100, i));
    }

    for (int i = 1; i <= orders; i++) {
      messages.add(flow.replaced(i, orders + i, 400));
    }

    for (int i = orders + 1; i <= 2 * orders; i++) {
      byte[] twin =
          flow.out('D').u(4, i).u(4, 50).text("Q").u(4, 50).u(8, 10_000).text("R").bytes();
      messages.addAll(List.of(twin, twin, flow.executed(i, 300, i)));
    }

    return messages;
  }

  static byte[] enter(long number, long price, byte[] appendage) {
    return new Wire()
        .text("O")
        .u(4, number)
        .text("T")
        .u(4, 500)
        .text(8, "BRK B")
        .u(8, price)
        .text("0YANN")
        .text(14, "C" + number)
        .u(2, appendage.length)
        .raw(appendage)
        .bytes();
  }

  static byte[] replace(long old, long number) {
    return new Wire()
        .text("U")
        .u(4, old)
        .u(4, number)
        .u(4, 500)
        .u(8, 20_000)
        .text("0YN")
        .text(14, "C" + number)
        .u(2, 0)
        .bytes();
  }

  Wire out(char type) {
    return new Wire().u(1, type).u(8, time++);
  }

  byte[] accepted(long number, long quantity) {
    return terms(out('A'), number, quantity, 10_000);
  }

  byte[] replaced(long old, long number, long open) {
    return terms(out('U').u(4, old), number, open, 20_000);
  }

  byte[] executed(long number, long quantity, long match) {
    return out('E').u(4, number).u(4, quantity).u(8, 10_000).text("A").u(8, match).u(2, 0).bytes();
  }

  private static byte[] terms(Wire wire, long number, long quantity, long price) {
    return wire.u(4, number)
        .text("T")
        .u(4, quantity)
        .text(8, "BRK B")
        .u(8, price)
        .text("0Y")
        .u(8, 9000 + number)
        .text("ANNL")
        .text(14, "C" + number)
        .u(2, 0)
        .bytes();
  }
}
