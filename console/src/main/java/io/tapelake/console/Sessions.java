package io.tapelake.console;

import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who holds which cookie. They are kept in memory alone, so a restart signs everyone out. */
final class Sessions {
  static final Duration IDLE = Duration.ofHours(2);
  static final Duration LIFETIME = Duration.ofHours(12);

  private static final int MAX_EACH = 32;

  private final SecureRandom random = new SecureRandom();
  private final InstantSource clock;
  private final Map<String, Session> sessions = new HashMap<>();

  /** The stamp is that of the password at sign-in. */
  record Holder(String name, String passwordStamp) {}

  private record Session(Holder user, Instant opened, Instant used) {
    boolean isOver(Instant now) {
      return now.isAfter(used.plus(IDLE)) || now.isAfter(opened.plus(LIFETIME));
    }
  }

  Sessions(InstantSource clock) {
    this.clock = clock;
  }

  /** Returns the cookie's value. A person with too many sessions loses the least used. */
  synchronized String open(Holder user) {
    Instant now = clock.instant();
    sessions.values().removeIf(session -> session.isOver(now));
    List<String> surplus =
        sessions.entrySet().stream()
            .filter(entry -> entry.getValue().user().equals(user))
            .sorted((a, b) -> b.getValue().used().compareTo(a.getValue().used()))
            .skip(MAX_EACH - 1)
            .map(Map.Entry::getKey)
            .toList();
    surplus.forEach(sessions::remove);

    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    String cookie = HexFormat.of().formatHex(bytes);
    sessions.put(cookie, new Session(user, now, now));
    return cookie;
  }

  /** Does not count as a use, so an open stream keeps no session alive. */
  synchronized Optional<Holder> find(String cookie) {
    return Optional.ofNullable(sessions.get(cookie))
        .filter(session -> !session.isOver(clock.instant()))
        .map(Session::user);
  }

  synchronized void use(String cookie) {
    Instant now = clock.instant();
    sessions.computeIfPresent(
        cookie, (same, old) -> old.isOver(now) ? null : new Session(old.user(), old.opened(), now));
  }

  synchronized void end(String cookie) {
    sessions.remove(cookie);
  }
}
