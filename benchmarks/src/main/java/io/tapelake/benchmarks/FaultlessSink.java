package io.tapelake.benchmarks;

import io.tapelake.events.Channel;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.TapelakeException;

/** Refuses input with any fault, since a measurement on part of it would mislead. */
public interface FaultlessSink extends MessageSink {
  @Override
  default void unreadable(Origin origin, String reason, byte[] raw) {
    throw new TapelakeException("Cannot decode " + origin.channel().name() + ": " + reason);
  }

  @Override
  default void cutShort(Origin origin, String reason, byte[] raw) {
    unreadable(origin, reason, raw);
  }

  @Override
  default void gap(Channel channel, long firstSequence, long lastSequence) {
    throw new TapelakeException("Cannot decode " + channel.name() + ": a gap at " + firstSequence);
  }
}
