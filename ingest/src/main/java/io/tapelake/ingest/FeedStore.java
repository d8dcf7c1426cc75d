package io.tapelake.ingest;

import io.tapelake.events.Event;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.live.LiveSink;
import io.tapelake.events.live.Selection;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import java.util.function.Consumer;

/** Where one feed's messages go, and come back from. */
interface FeedStore {
  LiveSink open(Consumer<String> warnings);

  void replay(Selection selection, Consumer<Event> rows);

  /** The live topics, and the tables behind them. */
  record InKafka(KafkaSettings kafka, Lake lake, String input) implements FeedStore {
    @Override
    public LiveSink open(Consumer<String> warnings) {
      return PublishingSink.open(kafka, input, Enricher.following(lake), warnings);
    }

    @Override
    public void replay(Selection selection, Consumer<Event> rows) {
      StoredEvents.replay(kafka, lake, selection, rows);
    }
  }
}
