package io.tapelake.events.kafka;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.v1.ChannelPosition;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;

/** Turns what Kafka's clients throw into sentences. */
final class Failures {
  static final String TAKEN_OVER =
      "Cannot go on publishing: another load took over the same feed or session, or Kafka gave"
          + " up waiting. Nothing is lost or doubled; run this load again.";

  private Failures() {}

  static TapelakeException held(String action, ChannelPosition position) {
    return new TapelakeException(
        "Cannot %s channel %s: a withdrawal from it has not finished. If that has stopped, finish it with: tapelake withdraw %s --reason TEXT"
            .formatted(action, position.getName(), position.getHeldFor()));
  }

  static <T> T await(KafkaSettings settings, Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw of(settings, e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot go on using " + settings + ": interrupted.", e);
    }
  }

  static TapelakeException of(KafkaSettings settings, Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }

    if (root instanceof ProducerFencedException || root instanceof InvalidProducerEpochException) {
      return new TapelakeException(TAKEN_OVER, failure);
    }

    return new TapelakeException("Cannot use " + settings + ": " + root.getMessage(), failure);
  }
}
