package io.tapelake.health;

import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A configured feed, and when it is expected to deliver.
 *
 * @param type as in {@code feed.NAME.type}
 * @param folder the absolute path that it watches, if it is of that type
 * @param calendar whose market hours it keeps; null if it should deliver at all times
 * @param maxSilence null if it may be silent for ever
 */
public record WatchedFeed(
    String name,
    String type,
    @Nullable Path folder,
    @Nullable String calendar,
    @Nullable Duration maxSilence) {
  boolean owns(String input) {
    if (folder == null) {
      return input.equals("feed " + name);
    }
    return input.substring(0, Math.max(0, input.lastIndexOf('/'))).equals(folder.toString());
  }

  /**
   * A FIX session's numbers restart within a channel, so a later 7 is not the 7 that was missed.
   */
  boolean reusesNumbers() {
    return type.equals("fix");
  }
}
