package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.TapelakeException;

/**
 * A {@link Channel.Identity#NUMBERED} channel has another message with this number. It is no
 * failure of the sink, which has not changed and can still be used.
 */
public final class ReusedNumberException extends TapelakeException {
  ReusedNumberException(Channel channel, long sequence) {
    super(
        "Cannot add message "
            + sequence
            + " to channel "
            + channel.name()
            + ": it has another message with that number.");
  }
}
