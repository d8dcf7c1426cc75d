package io.tapelake.deploy;

import io.tapelake.events.live.FeedSettings;
import io.tapelake.health.Limits;
import io.tapelake.health.WatchedFeed;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the keys {@code status.*}. */
final class StatusLines {
  private static final String OFF = "off";
  private static final String ALWAYS = "always";
  private static final String SILENCE = "max-silence";
  private static final String CALENDAR = "calendar";

  private StatusLines() {}

  static Limits read(Values values, Duration commitInterval, List<FeedSettings> feeds) {
    List<String> names = feeds.stream().map(FeedSettings::name).toList();
    for (String key : values.under(Key.STATUS_FEED).keySet()) {
      int dot = key.indexOf('.');
      if (dot < 0 || !List.of(SILENCE, CALENDAR).contains(key.substring(dot + 1))) {
        throw values.bad(
            Key.STATUS_FEED + key,
            "write status.feed.NAME.max-silence or status.feed.NAME.calendar");
      }
      if (!names.contains(key.substring(0, dot))) {
        throw values.bad(Key.STATUS_FEED + key, "there is no such feed among " + names);
      }
    }

    Duration silence = silence(values, Key.MAX_SILENCE.text(), values.text(Key.MAX_SILENCE));
    return new Limits(
        values.duration(Key.MAX_LAG, "1s"),
        commitInterval,
        values.share(Key.MAX_RETENTION_USED),
        values.share(Key.MAX_ERROR_RATE),
        values.duration(Key.ERROR_WINDOW, "1s"),
        count(values, Key.MAX_MISSING),
        count(values, Key.MAX_UNMAPPED),
        values.duration(Key.RECENT, "1s"),
        timeout(values),
        feeds.stream().map(feed -> watch(values, feed, silence)).toList());
  }

  private static WatchedFeed watch(Values values, FeedSettings feed, @Nullable Duration usual) {
    String prefix = Key.STATUS_FEED + feed.name() + ".";
    Map<String, String> own = values.under(prefix);
    own.values().removeIf(String::isEmpty);
    String type = feed.text("type");
    boolean isFolder = type.equals("folder");

    // Files come when they come, so a folder is watched for silence only on request.
    Duration silence = isFolder ? null : usual;
    String limit = own.get(SILENCE);
    if (limit != null) {
      silence = silence(values, prefix + SILENCE, limit);
    }

    boolean isNasdaq = type.equals("moldudp64") || type.equals("soupbintcp");
    String calendar = own.getOrDefault(CALENDAR, feed.venue().orElse(isNasdaq ? "XNAS" : ALWAYS));
    return new WatchedFeed(
        feed.name(),
        type,
        isFolder ? feed.path("path").toAbsolutePath().normalize() : null,
        calendar.equalsIgnoreCase(ALWAYS) ? null : calendar.toUpperCase(Locale.ROOT),
        silence);
  }

  private static @Nullable Duration silence(Values values, String key, String text) {
    return text.equals(OFF) ? null : values.duration(key, text, "1s");
  }

  private static long count(Values values, Key key) {
    return values.text(key).equals(OFF) ? Long.MAX_VALUE : values.number(key, 0, 999_999_999);
  }

  private static Duration timeout(Values values) {
    Duration timeout = values.duration(Key.STATUS_TIMEOUT, "1s");
    if (timeout.compareTo(Duration.ofHours(1)) > 0) {
      throw values.bad(
          Key.STATUS_TIMEOUT, "'" + values.text(Key.STATUS_TIMEOUT) + "' is more than 1h");
    }
    return timeout;
  }
}
