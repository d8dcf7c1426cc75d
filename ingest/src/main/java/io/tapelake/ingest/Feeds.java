package io.tapelake.ingest;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.tables.Lake;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** Runs live feeds, each on a thread of its own, and starts them again when they fail. */
public final class Feeds implements AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);

  private final KafkaSettings kafka;
  private final Lake lake;
  private final Consumer<String> log;
  private final List<Supervisor> supervisors = new CopyOnWriteArrayList<>();

  /**
   * Connects to the catalog.
   *
   * @param log takes whole lines, from any thread
   */
  public Feeds(KafkaSettings kafka, CatalogSettings catalog, Consumer<String> log) {
    this.kafka = kafka;
    this.lake = Lake.open(catalog);
    this.log = log;
  }

  /**
   * Returns once the feed is ready.
   *
   * @throws io.tapelake.events.TapelakeException if it fails before that
   */
  public void start(String name, LiveFeed feed) {
    Supervisor supervisor =
        new Supervisor(
            name, feed, new FeedStore.InKafka(kafka, lake, "feed " + name), log, FIRST_PAUSE);
    supervisors.add(supervisor);
    supervisor.start();
  }

  /** Lets every feed commit what it has, and stop. */
  @Override
  public void close() {
    supervisors.forEach(Supervisor::stop);
    supervisors.forEach(Supervisor::awaitEnd);
    lake.close();
  }
}
