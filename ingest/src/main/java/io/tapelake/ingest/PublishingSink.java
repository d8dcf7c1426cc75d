package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.live.LiveSink;
import java.util.List;
import java.util.function.Consumer;

/** A live feed's way into Kafka. */
final class PublishingSink extends EnrichingSink implements LiveSink {
  private final Publisher publisher;
  private final Intake intake;

  private PublishingSink(Publisher publisher, Intake intake, Consumer<Event> enricher) {
    super(intake, enricher);
    this.publisher = publisher;
    this.intake = intake;
  }

  static LiveSink open(
      KafkaSettings kafka, String input, Consumer<Event> enricher, Consumer<String> warnings) {
    Publisher publisher = Publisher.openLive(kafka);
    return new PublishingSink(publisher, new Intake(publisher, input, warnings), enricher);
  }

  @Override
  public void commit() {
    uninterrupted(intake::commit);
  }

  @Override
  public List<SequenceRange> delivered(Channel channel) {
    return intake.delivered(channel);
  }

  @Override
  public void close() {
    uninterrupted(publisher::close);
  }

  // A feed makes its last commit after the interrupt that stops it, which Kafka's client would
  // obey.
  private static void uninterrupted(Runnable step) {
    boolean interrupted = Thread.interrupted();
    try {
      step.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
