package io.tapelake.trino;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Salted hashes, stored as {@code pbkdf2-sha256:ROUNDS:SALT:HASH}. It needs no class of Trino. */
public final class Passwords {
  private static final int ROUNDS = 600_000;
  private static final Pattern STORED =
      Pattern.compile("pbkdf2-sha256:([1-9][0-9]{0,6}):([0-9a-f]{32}):([0-9a-f]{64})");
  private static final HexFormat HEX = HexFormat.of();
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Matches no password, and takes as long as a real hash to say so. */
  static final String NONE = format(ROUNDS, new byte[16], new byte[32]);

  private Passwords() {}

  public static String hash(String password) {
    return hash(password, ROUNDS);
  }

  /**
   * A secret of 32 characters or more is taken to be random, and so beyond guessing at any speed.
   */
  public static String hashOfService(String secret) {
    return hash(secret, secret.length() >= 32 ? 1 : ROUNDS);
  }

  public static boolean isHash(String text) {
    return STORED.matcher(text).matches();
  }

  static boolean isOfRandom(String stored) {
    return stored.startsWith("pbkdf2-sha256:1:");
  }

  static boolean matches(String password, String stored) {
    Matcher parts = STORED.matcher(stored);
    return parts.matches()
        && MessageDigest.isEqual(
            HEX.parseHex(parts.group(3)),
            derive(password, HEX.parseHex(parts.group(2)), Integer.parseInt(parts.group(1))));
  }

  static String hash(String password, int rounds) {
    byte[] salt = new byte[16];
    RANDOM.nextBytes(salt);
    return format(rounds, salt, derive(password, salt, rounds));
  }

  private static String format(int rounds, byte[] salt, byte[] hash) {
    return "pbkdf2-sha256:" + rounds + ":" + HEX.formatHex(salt) + ":" + HEX.formatHex(hash);
  }

  private static byte[] derive(String password, byte[] salt, int rounds) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, 256))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
