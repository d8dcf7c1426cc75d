package io.tapelake.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.util.List;
import java.util.function.Consumer;

/** Passes events on, and fails at anything irregular. */
record CleanSink(Consumer<Event> consumer) implements MessageSink {
  @Override
  public void events(Origin origin, List<Event> events) {
    for (Event event : events) {
      assertThat(event.strings(Column.FLAGS)).as("flags of %s", event).isEmpty();
      consumer.accept(event);
    }
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    assertThat(kind).isEqualTo(Skip.SESSION);
  }

  @Override
  public void unreadable(Origin origin, String reason, byte[] raw) {
    throw new AssertionError(reason);
  }

  @Override
  public void cutShort(Origin origin, String reason, byte[] raw) {
    throw new AssertionError(reason);
  }

  @Override
  public void gap(Channel channel, long firstSequence, long lastSequence) {
    throw new AssertionError("A gap at " + firstSequence);
  }
}
