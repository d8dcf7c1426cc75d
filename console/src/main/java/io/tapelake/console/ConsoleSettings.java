package io.tapelake.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Where the console listens.
 *
 * @param port 0 for any that is free
 * @param url where people reach it, with no path
 * @param secret whoever holds it can sign in as the owner
 */
public record ConsoleSettings(String bind, int port, URI url, String secret) {
  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "The console at " + url;
  }

  boolean isSecure() {
    return "https".equals(url.getScheme());
  }

  /** A browser keeps cookies by host and not by port, so each home needs a name of its own. */
  String cookieName() {
    return "tapelake-" + signature("cookie " + port).substring(0, 12);
  }

  String signature(String text) {
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec(secret.getBytes(UTF_8), mac.getAlgorithm()));
      return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, 16);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
