package io.tapelake.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.live.FeedSettings;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The bearer tokens and the channels that each may use. Only their digests are kept. */
final class Tokens {
  /** The channels of one token. */
  static final class Grant {
    private final byte[] digest;
    private final List<String> patterns;

    private Grant(byte[] digest, List<String> patterns) {
      this.digest = digest;
      this.patterns = patterns;
    }

    boolean covers(ChannelName channel) {
      for (String pattern : patterns) {
        if (pattern.endsWith("*")
            ? channel.sender().startsWith(pattern.substring(0, pattern.length() - 1))
            : channel.sender().equals(pattern)) {
          return true;
        }
      }

      return false;
    }
  }

  private static final String SCHEME = "Bearer ";
  private static final Pattern TOKEN = Pattern.compile("[!-~]{16,1024}");
  private static final Pattern SENDERS = Pattern.compile("\\*|[A-Za-z0-9][A-Za-z0-9._-]*\\*?");

  private final List<Grant> grants = new ArrayList<>();

  Tokens(FeedSettings settings) {
    Map<String, String> named = settings.under("token.");
    if (settings.optional("token").isPresent() || named.isEmpty()) {
      add(settings, "");
    }

    named.keySet().forEach(name -> add(settings, "." + name));
  }

  /** What the Authorization header allows, or null. It takes as long for every guess. */
  @Nullable Grant grant(@Nullable String header) {
    if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
      return null;
    }

    return find(digest(header.substring(SCHEME.length()).strip()));
  }

  private @Nullable Grant find(byte[] digest) {
    Grant found = null;
    for (Grant grant : grants) {
      if (MessageDigest.isEqual(grant.digest, digest)) {
        found = grant;
      }
    }

    return found;
  }

  private void add(FeedSettings settings, String suffix) {
    String key = "token" + suffix;
    String token = settings.text(key).strip();
    if (!TOKEN.matcher(token).matches()) {
      throw settings.bad(key, "it must have 16 to 1024 ASCII characters and no space");
    }

    if (find(digest(token)) != null) {
      throw settings.bad(key, "another key has the same token");
    }

    String limit = "channels" + suffix;
    List<String> patterns =
        List.of(settings.optional(limit).orElse("*").strip().split("\\s*,\\s*", -1));
    if (!patterns.stream().allMatch(SENDERS.asMatchPredicate())) {
      throw settings.bad(limit, "it is not a list of names such as oms, desk-*, with no colon");
    }

    grants.add(new Grant(digest(token), patterns));
  }

  private static byte[] digest(String token) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Cannot find SHA-256, which every JDK has", e);
    }
  }
}
