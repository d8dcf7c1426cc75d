package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.util.List;
import java.util.function.Consumer;

/** Adds to each event what its message cannot say. */
class EnrichingSink implements MessageSink {
  private final MessageSink next;
  private final Consumer<Event> enricher;

  EnrichingSink(MessageSink next, Consumer<Event> enricher) {
    this.next = next;
    this.enricher = enricher;
  }

  @Override
  public final void events(Origin origin, List<Event> events) {
    for (int i = 0; i < events.size(); i++) {
      enricher.accept(events.get(i));
    }

    next.events(origin, events);
  }

  @Override
  public final void skipped(Origin origin, Skip kind) {
    next.skipped(origin, kind);
  }

  @Override
  public final void unreadable(Origin origin, String reason, byte[] raw) {
    next.unreadable(origin, reason, raw);
  }

  @Override
  public final void cutShort(Origin origin, String reason, byte[] raw) {
    next.cutShort(origin, reason, raw);
  }

  @Override
  public final void gap(Channel channel, long firstSequence, long lastSequence) {
    next.gap(channel, firstSequence, lastSequence);
  }
}
