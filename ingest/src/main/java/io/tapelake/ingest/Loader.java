package io.tapelake.ingest;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.events.kafka.Topics;
import io.tapelake.events.live.Selection;
import io.tapelake.reference.Enricher;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * Loads files one after another. Loading what is already there adds nothing. Once it is connected,
 * it waits out any outage of the catalog. Not thread-safe.
 */
public final class Loader implements AutoCloseable {
  private final KafkaSettings kafka;
  private final Lake lake;
  private final Arrivals arrivals;
  private final Lead lead;
  private final OutageWait outages = new OutageWait(this::warn);
  private LoadListener lastListener = new LoadListener() {};

  /**
   * Connects to Kafka and the catalog, for loads that go as fast as Kafka takes them.
   *
   * @param patience how long a job may go without a commit before a wait for it fails
   */
  public Loader(KafkaSettings kafka, CatalogSettings catalog, Duration patience) {
    this(kafka, catalog, patience, ChronoUnit.FOREVER.getDuration());
  }

  /** The same, but loads pause while a row of theirs has waited {@code maxLag} for its table. */
  public Loader(KafkaSettings kafka, CatalogSettings catalog, Duration patience, Duration maxLag) {
    this.kafka = kafka;
    this.lake = Lake.open(catalog);
    this.arrivals = new Arrivals(kafka, lake, patience, this::warn);
    this.lead = new Lead(maxLag, arrivals::lacks, this::warn, System::nanoTime);
    try {
      requireSameTopics();
    } catch (RuntimeException e) {
      lake.close();
      throw e;
    }
  }

  /** Returns once Kafka has all that is new in the file. */
  public Outcome publish(FeedFile file, LoadListener listener) {
    this.lastListener = listener;
    lead.keep(arrivals::expected);
    Enricher enricher = outages.outlast(() -> Enricher.following(lake));
    try (Publisher publisher = Publisher.open(kafka)) {
      Runnable pause = () -> lead.keep(() -> published(publisher));
      Outcome outcome = file.read(publisher, pause, this::replay, enricher, listener);
      arrivals.expect(publisher.lastOffsets());
      return outcome;
    }
  }

  /** Returns once every row of the published files can be queried, in derived tables too. */
  public void awaitStored() {
    arrivals.awaitDerived();
  }

  @Override
  public void close() {
    lake.close();
  }

  /** Of the earlier files too. */
  private Map<TopicPartition, Long> published(Publisher publisher) {
    arrivals.expect(publisher.lastOffsets());
    return arrivals.expected();
  }

  // The catalog is asked only before the first row, so a second try repeats none.
  private void replay(Selection selection, Consumer<Event> rows) {
    outages.outlast(
        () -> {
          StoredEvents.replay(kafka, lake, selection, rows);
          return true;
        });
  }

  private void warn(String warning) {
    lastListener.warn(warning);
  }

  /** Other topics would not know what is loaded, and the tables' offsets would mean nothing. */
  private void requireSameTopics() {
    try (Admin admin = kafka.admin()) {
      Map<String, TopicDescription> topics = Topics.describe(kafka, admin);
      for (EventTable table : EventTable.values()) {
        Progress progress = Progress.of(lake.table(table));
        progress.requireOnly(Topics.of(kafka, table));
        progress.requireSameIds(
            name -> Objects.requireNonNull(topics.get(name)).topicId().toString());
      }
    }
  }
}
