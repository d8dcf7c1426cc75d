package io.tapelake.fix;

import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names channels, and keeps them so that it need not do so for each message. Not thread-safe. */
final class Channels {
  private static final int MAX_KEPT = 1024;

  private final DecodeOptions options;
  private final Map<Key, Channel> kept = new HashMap<>();

  private record Key(String sender, String target, @Nullable LocalDate day) {}

  Channels(DecodeOptions options) {
    this.options = options;
  }

  Channel of(String sender, String target, @Nullable LocalDate day) {
    Key key = new Key(sender, target, day);
    Channel channel = kept.get(key);
    if (channel == null) {
      if (kept.size() == MAX_KEPT) {
        kept.clear();
      }

      channel = name(sender, target, day);
      kept.put(key, channel);
    }

    return channel;
  }

  // The day is part of the source, so that loading an old log does not stop a live session.
  private Channel name(String sender, String target, @Nullable LocalDate day) {
    Header.Session session = Header.Session.of(sender, target);
    return new Channel(
        "fix/" + session.first() + "/" + session.second() + "/" + Objects.toString(day, "undated"),
        Objects.requireNonNullElse(options.channel(), sender + ">" + target),
        day,
        Channel.Identity.CONTENT);
  }
}
