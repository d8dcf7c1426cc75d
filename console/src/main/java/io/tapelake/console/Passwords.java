package io.tapelake.console;

import io.tapelake.access.Gate;
import io.tapelake.access.Person;
import io.tapelake.console.api.Refusal;
import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** Checks passwords, and slows guessing. It treats names that do not exist like those that do. */
final class Passwords {
  static final int FREE_TRIES = 5;

  private static final int MAX_DOUBLINGS = 6;
  private static final Duration MEMORY = Duration.ofMinutes(15);
  private static final int MAX_NAMES = 10_000;
  private static final int MAX_LENGTH = 1024;
  private static final int MAX_WAITING = 32;

  private final Gate gate;
  private final InstantSource clock;
  // Hashing is slow on purpose, and must not take every core.
  private final Semaphore hashing = new Semaphore(2, true);
  private final Map<String, Failures> failures = new LinkedHashMap<>();

  private record Failures(int count, Instant last) {}

  Passwords(Gate gate, InstantSource clock) {
    this.gate = gate;
    this.clock = clock;
  }

  Person check(String user, String password) {
    if (user.length() > MAX_LENGTH || password.length() > MAX_LENGTH) {
      throw wrong();
    } else if (hashing.getQueueLength() > MAX_WAITING) {
      throw new Refusal(Refusal.Code.TOO_MANY, "Cannot sign in: too many are trying at once.");
    }

    hashing.acquireUninterruptibly();
    try {
      requireTurn(user);
      Optional<Person> person = gate.signIn(user, password);
      if (person.isEmpty()) {
        fail(user);
      }

      return person.orElseThrow(Passwords::wrong);
    } catch (TapelakeException e) {
      // Trino slows guessing too.
      String message = String.valueOf(e.getMessage());
      throw message.contains("try again in") ? new Refusal(Refusal.Code.TOO_MANY, message) : e;
    } finally {
      hashing.release();
    }
  }

  private synchronized void requireTurn(String user) {
    Failures past = failures.get(user);
    if (past != null && past.count() >= FREE_TRIES) {
      long pause = 1L << Math.min(past.count() - FREE_TRIES, MAX_DOUBLINGS);
      long left = pause - Duration.between(past.last(), clock.instant()).toSeconds();
      if (left > 0) {
        throw new Refusal(
            Refusal.Code.TOO_MANY,
            "Cannot sign in after so many wrong passwords: try again in " + left + " s.");
      }
    }
  }

  // A success clears nothing, or a script's requests would give a guesser new tries.
  private synchronized void fail(String user) {
    Instant now = clock.instant();
    Failures past = failures.remove(user);
    int count = past == null || now.isAfter(past.last().plus(MEMORY)) ? 0 : past.count();
    failures.put(user, new Failures(count + 1, now));
    if (failures.size() > MAX_NAMES) {
      failures.remove(failures.keySet().iterator().next());
    }
  }

  private static Refusal wrong() {
    return new Refusal(
        Refusal.Code.NOT_SIGNED_IN, "Cannot sign in: the user name or the password is wrong.");
  }
}
