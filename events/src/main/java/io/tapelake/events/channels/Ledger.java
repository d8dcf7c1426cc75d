package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.v1.ChannelMarks;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;

/** One channel during one load: its memory, and the counts that have no receipt yet. */
final class Ledger {
  final Channel channel;
  final Memory memory;
  Tally tally = new Tally();

  /** If this is a branch, the channel and the earlier branches that the input differs from. */
  final List<Ledger> elders = new ArrayList<>();

  private final Destination destination;
  private final String input;

  Ledger(Channel channel, Destination destination, String input) {
    this.channel = channel;
    this.memory = Memory.of(channel.identity());
    this.destination = destination;
    this.input = input;
    destination.recall(
        channel,
        marks -> {
          memory.restore(marks);
          memory.lenders.restore(marks, input, channel.identity());
        });
  }

  /** Adds a dead letter or a receipt, with the columns that the two share. */
  void addAccount(Event row) {
    LocalDate day = channel.day();
    if (day != null) {
      row.set(Column.TRADING_DATE, day.toEpochDay());
    }

    destination.add(channel, row.set(Column.INPUT, input));
  }

  /** Hands over the receipt and the marks for all since the last call, and returns the counts. */
  Tally closeRange() {
    if (tally.received() > 0) {
      addAccount(tally.receipt());
    }

    ChannelMarks marks =
        memory.takeMarks().toBuilder().addAllReliesOn(memory.lenders.takeUsed()).build();
    if (marks.getSerializedSize() > 0) {
      destination.remember(channel, marks.toBuilder().setInput(input).build());
    }

    Tally closed = tally;
    this.tally = new Tally();
    return closed;
  }
}
