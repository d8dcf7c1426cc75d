package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Origin;
import io.tapelake.events.live.Selection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Brings an account to where a capture starts, by decoding its stored messages again. */
final class OuchHistory {
  // Older requests have had their answers, which say all that is needed.
  private static final long REQUEST_NANOS = 60 * VenueDay.NANOS_PER_SECOND;

  // Unnumbered messages of one instant have no stored order, but an order opens before it trades.
  private static final Comparator<Stored> ORDER =
      Comparator.comparing(Stored::inbound)
          .thenComparingLong(Stored::time)
          .thenComparingLong(Stored::ingress)
          .thenComparingLong(Stored::sequence)
          .thenComparingInt(stored -> -"GEUAO".indexOf(stored.raw()[0]));

  private OuchHistory() {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  private record Stored(boolean inbound, long time, long ingress, long sequence, byte[] raw) {}

  static void recall(
      OuchAccount account, BiConsumer<Selection, Consumer<Event>> rows, long startNanos) {
    Channel channel = account.channel();
    List<Stored> messages = new ArrayList<>();
    rows.accept(
        new Selection(
            EventTable.ORDERS,
            List.of(Column.SENDER, Column.TS_NS, Column.INGRESS_NS, Column.SEQUENCE, Column.RAW),
            Map.of(Column.CHANNEL, Set.of(channel.name())),
            channel.day()),
        row -> {
          boolean inbound = channel.name().equals(row.string(Column.SENDER));
          long ingress = number(row, Column.INGRESS_NS);
          byte[] raw = row.bytes(Column.RAW);
          if (raw != null
              && ingress <= startNanos
              && (!inbound || startNanos - ingress < REQUEST_NANOS)) {
            long time = number(row, Column.TS_NS);
            messages.add(new Stored(inbound, time, ingress, number(row, Column.SEQUENCE), raw));
          }
        });
    messages.sort(ORDER);
    OuchAccount.Twins twins = new OuchAccount.Twins();
    for (Stored message : messages) {
      int packetType = message.inbound() ? Soup.UNSEQUENCED : Soup.SEQUENCED;
      account.recall(packetType, Slice.of(message.raw()), Origin.UNKNOWN, twins);
    }
  }

  private static long number(Event row, Column column) {
    return row.has(column) ? row.number(column) : Long.MAX_VALUE;
  }
}
