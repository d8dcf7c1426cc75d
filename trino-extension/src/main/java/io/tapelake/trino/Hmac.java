package io.tapelake.trino;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** HMAC-SHA256 under one key. Any thread may use it. */
final class Hmac {
  private static final String ALGORITHM = "HmacSHA256";

  @SuppressWarnings("ThreadLocalUsage") // Each has its own key, and lives as long as the server.
  private final ThreadLocal<Mac> macs;

  Hmac(byte[] key) {
    SecretKeySpec spec = new SecretKeySpec(key, ALGORITHM);
    this.macs = ThreadLocal.withInitial(() -> create(spec));
  }

  byte[] of(byte[] bytes) {
    return macs.get().doFinal(bytes);
  }

  private static Mac create(SecretKeySpec key) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
