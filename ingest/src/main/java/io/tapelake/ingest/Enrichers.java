package io.tapelake.ingest;

import io.tapelake.events.Event;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import java.util.function.Consumer;

/** What is added to events between a decoder and the publisher. Each result serves one thread. */
final class Enrichers {
  private Enrichers() {}

  /** With what is known without a lake. */
  static Consumer<Event> builtIn() {
    return Enricher.builtIn();
  }

  /** With the lake's reference data, as it changes. */
  static Consumer<Event> of(Lake lake) {
    return Enricher.following(lake);
  }
}
