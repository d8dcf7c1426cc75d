package io.tapelake.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.security.BasicPrincipal;
import io.trino.spi.security.PasswordAuthenticator;
import java.security.MessageDigest;
import java.security.Principal;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Checks passwords. After five wrong ones in a row a name must wait, twice as long each time, up to
 * five minutes. A name that is nobody's fares the same, so that guessing does not tell who exists.
 */
final class SignIn implements PasswordAuthenticator {
  private static final int FREE_GUESSES = 5;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final int MAX_NAMES = 10_000;
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_QUEUE = 16;
  private static final String WRONG = "the user name or the password is wrong.";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Supplier<Rules> rules;
  private final BiConsumer<String, String> refusals;
  private final InstantSource clock;
  private final Hmac proofs;
  private final Map<String, Attempts> attempts = new HashMap<>();
  // Hashing is dear by design, so strangers must not be able to take every core or thread with it.
  private final Semaphore hashing = new Semaphore(1, true);

  /** What is known of the tries at one stored password. */
  private static final class Attempts {
    final String stored;
    // Every query brings the password, and cannot wait for the slow hash.
    byte[] proof = new byte[0];
    int failures;
    Instant notBefore = Instant.EPOCH;

    Attempts(String stored) {
      this.stored = stored;
    }
  }

  /** Each refusal is passed on with the name that was claimed, if it is known, and the cause. */
  SignIn(Supplier<Rules> rules, BiConsumer<String, String> refusals, InstantSource clock) {
    byte[] key = new byte[32];
    RANDOM.nextBytes(key);
    this.rules = rules;
    this.refusals = refusals;
    this.clock = clock;
    this.proofs = new Hmac(key);
  }

  @Override
  public Principal createAuthenticatedPrincipal(String user, String password) {
    String stored = rules.get().password(user);
    if (user.length() > MAX_NAME_LENGTH) {
      throw refusal(user.substring(0, MAX_NAME_LENGTH), WRONG);
    } else if (stored != null && Passwords.isOfRandom(stored)) {
      // No wait, or anyone could lock the services out.
      if (!Passwords.matches(password, stored)) {
        throw refusal(user, WRONG);
      }
    } else {
      check(user, password, attempts(user, stored == null ? Passwords.NONE : stored));
    }

    return new BasicPrincipal(user);
  }

  private void check(String user, String password, Attempts past) {
    byte[] proof = proofs.of((past.stored + password).getBytes(UTF_8));
    if (isProven(user, proof, past)) {
      return;
    }

    awaitTurn(user);
    try {
      // Guesses that were sent together are counted one by one.
      if (!isProven(user, proof, past)) {
        settle(user, proof, past, Passwords.matches(password, past.stored));
      }
    } finally {
      hashing.release();
    }
  }

  /** With the right password known, a wrong one is counted at once and needs no turn. */
  private boolean isProven(String user, byte[] proof, Attempts past) {
    synchronized (past) {
      Duration wait = Duration.between(clock.instant(), past.notBefore);
      if (past.failures >= FREE_GUESSES && wait.compareTo(Duration.ZERO) > 0) {
        throw refusal(
            user, "too many wrong passwords; try again in " + (wait.toSeconds() + 1) + " s.");
      }

      if (past.proof.length > 0) {
        settle(user, proof, past, MessageDigest.isEqual(proof, past.proof));
      }

      return past.proof.length > 0;
    }
  }

  private void settle(String user, byte[] proof, Attempts past, boolean isRight) {
    synchronized (past) {
      if (isRight) {
        past.proof = proof;
        past.failures = 0;
        return;
      }

      past.failures++;
      if (past.failures >= FREE_GUESSES) {
        long seconds = 2L << Math.min(past.failures - FREE_GUESSES, 20);
        past.notBefore = clock.instant().plusSeconds(Math.min(seconds, LONGEST_WAIT.toSeconds()));
      }
    }

    throw refusal(user, WRONG);
  }

  private void awaitTurn(String user) {
    try {
      if (hashing.getQueueLength() < MAX_QUEUE && hashing.tryAcquire(20, TimeUnit.SECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }

    throw refusal(user, "too many people are signing in; try again.");
  }

  private synchronized Attempts attempts(String user, String stored) {
    if (attempts.size() > MAX_NAMES) {
      attempts.values().removeIf(past -> past.stored.equals(Passwords.NONE));
    }

    Attempts past = attempts.get(user);
    if (past == null || !past.stored.equals(stored)) {
      past = new Attempts(stored);
      attempts.put(user, past);
    }

    return past;
  }

  private AccessDeniedException refusal(String user, String cause) {
    // What is nobody's name may be a password typed in the wrong place.
    Rules now = rules.get();
    refusals.accept(now.password(user) != null || now.isPerson(user) ? user : "", cause);
    return new AccessDeniedException(cause);
  }
}
