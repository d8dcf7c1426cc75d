package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.v1.ChannelMarks;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A destination that remembers nothing, and passes on events but not the accounts of them. */
final class Passage implements Destination {
  // A commit lets go of the marks that have gathered.
  private static final int MESSAGES_PER_COMMIT = 65_536;

  private final BiConsumer<Channel, Event> events;
  private int messages;

  Passage(BiConsumer<Channel, Event> events) {
    this.events = events;
  }

  @Override
  public void add(Channel channel, Event row) {
    switch (row.table()) {
      case MARKET_DATA, ORDERS -> events.accept(channel, row);
      case DEAD_LETTERS, RECEIPTS, ALERTS -> {}
    }
  }

  @Override
  public boolean isDue() {
    return ++messages >= MESSAGES_PER_COMMIT;
  }

  @Override
  public void commit() {
    messages = 0;
  }

  @Override
  public void recall(Channel channel, Consumer<ChannelMarks> marks) {}

  @Override
  public void remember(Channel channel, ChannelMarks marks) {}
}
