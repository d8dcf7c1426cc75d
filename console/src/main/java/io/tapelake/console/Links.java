package io.tapelake.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Links that sign the owner in, once. Whoever holds the console's secret can make one. */
public final class Links {
  public static final Duration LIFETIME = Duration.ofMinutes(10);

  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
  private static final Pattern TOKEN = Pattern.compile("(([0-9a-f]{1,12})-[0-9a-f]+)-([0-9a-f]+)");

  private final ConsoleSettings settings;
  private final InstantSource clock;
  private final long startedMillis;
  private final Map<String, Long> used = new HashMap<>();

  Links(ConsoleSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    this.startedMillis = clock.millis();
  }

  /** The token is in the fragment, which a browser sends to no server and no proxy. */
  public static String to(ConsoleSettings settings, String path, Instant now) {
    String claim = "%x-%x".formatted(now.toEpochMilli(), ThreadLocalRandom.current().nextInt());
    return settings.url() + path + "#token=" + claim + "-" + settings.signature("link " + claim);
  }

  /** A token from before the server started is refused, as it may have been used then. */
  synchronized boolean redeem(String token) {
    Matcher parts = TOKEN.matcher(token);
    if (!parts.matches()) {
      return false;
    }

    byte[] signature = settings.signature("link " + parts.group(1)).getBytes(UTF_8);
    long made = Long.parseLong(parts.group(2), 16);
    long now = clock.millis();
    long oldest = Math.max(startedMillis, now - LIFETIME.toMillis());
    used.values().removeIf(millis -> millis < oldest);
    return MessageDigest.isEqual(signature, parts.group(3).getBytes(UTF_8))
        && made >= oldest
        && made <= now + CLOCK_SKEW.toMillis()
        && used.putIfAbsent(token, made) == null;
  }
}
