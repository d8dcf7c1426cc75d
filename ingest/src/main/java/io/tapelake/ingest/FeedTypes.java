package io.tapelake.ingest;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.events.live.LiveFeed;
import io.tapelake.fix.FixFeed;
import io.tapelake.http.HttpFeed;
import io.tapelake.nasdaq.MoldFeed;
import io.tapelake.nasdaq.SoupFeed;
import java.time.Duration;

/** The kinds of live feed that settings can name. */
public final class FeedTypes {
  private FeedTypes() {}

  /** Checks a feed's keys, and opens nothing. */
  public static LiveFeed create(
      FeedSettings settings, KafkaSettings kafka, CatalogSettings catalog) {
    LiveFeed feed =
        switch (settings.text("type")) {
          case "fix" -> new FixFeed(settings);
          case "moldudp64" -> new MoldFeed(settings);
          case "soupbintcp" -> new SoupFeed(settings);
          case "http" -> new HttpFeed(settings);
          case "folder" ->
              new DropFolder(
                  settings,
                  (file, listener) -> {
                    try (Loader loader = new Loader(kafka, catalog, Duration.ZERO)) {
                      return loader.publish(file, listener);
                    }
                  });
          default ->
              throw settings.bad("type", "it is not fix, moldudp64, soupbintcp, http or folder");
        };
    settings.requireAllUsed();
    return feed;
  }
}
