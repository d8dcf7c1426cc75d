package io.tapelake.ingest;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.fix.FixFeed;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** A gateway in a JVM that a test can kill. It also ends when its parent does. */
final class FixGatewayProcess {
  static final String CLIENT = "gateway";
  static final String SECRET = "secret";

  private FixGatewayProcess() {}

  /** Takes Kafka's address, the topic prefix, the catalog's address and the settings file. */
  public static void main(String[] arguments) throws IOException {
    CatalogSettings catalog =
        CatalogSettings.ofEmbeddedServer(URI.create(arguments[2]), CLIENT, SECRET);
    Consumer<String> log = System.out::println;
    try (Feeds feeds = new Feeds(kafka(arguments[0], arguments[1]), catalog, log)) {
      feeds.start("copy", feed(Path.of(arguments[3])));
      System.in.readAllBytes();
    }
  }

  static KafkaSettings kafka(String address, String prefix) {
    return new KafkaSettings(Map.of("bootstrap.servers", address), prefix, 2);
  }

  static FixFeed feed(Path settings) {
    return new FixFeed(new FeedSettings("copy", Map.of("settings", settings.toString()), settings));
  }
}
