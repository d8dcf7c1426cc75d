package io.tapelake.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Makes pseudonyms. They are a stored format, since people keep them in notes and packs. */
final class PseudonymKey {
  private static final String PREFIX = "anon-";
  private static final int BYTES = 8;
  private static final Pattern FORM = Pattern.compile(PREFIX + "[0-9a-f]{16}");

  private final Hmac hmac;

  PseudonymKey(String secret) {
    this.hmac = new Hmac(secret.getBytes(UTF_8));
  }

  /** That of a pseudonym is itself. */
  String of(String text) {
    return text.startsWith(PREFIX) && FORM.matcher(text).matches()
        ? text
        : PREFIX + HexFormat.of().formatHex(hmac.of(text.getBytes(UTF_8)), 0, BYTES);
  }
}
