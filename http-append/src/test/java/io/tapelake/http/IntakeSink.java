package io.tapelake.http;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.LiveSink;
import java.util.List;

/** The real intake as a live sink. */
final class IntakeSink implements LiveSink {
  private final Intake intake;
  private final Runnable onClose;

  IntakeSink(Destination destination, Runnable onClose) {
    this.intake =
        new Intake(
            destination,
            "test",
            warning -> {
              throw new AssertionError(warning);
            });
    this.onClose = onClose;
  }

  @Override
  public void events(Origin origin, List<Event> events) {
    intake.events(origin, events);
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    intake.skipped(origin, kind);
  }

  @Override
  public void unreadable(Origin origin, String reason, byte[] raw) {
    intake.unreadable(origin, reason, raw);
  }

  @Override
  public void cutShort(Origin origin, String reason, byte[] raw) {
    intake.cutShort(origin, reason, raw);
  }

  @Override
  public void gap(Channel channel, long firstSequence, long lastSequence) {
    intake.gap(channel, firstSequence, lastSequence);
  }

  @Override
  public void commit() {
    intake.commit();
  }

  @Override
  public List<SequenceRange> delivered(Channel channel) {
    return intake.delivered(channel);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
