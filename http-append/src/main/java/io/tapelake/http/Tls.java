package io.tapelake.http;

import io.tapelake.events.live.FeedSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The server's key and certificate, in a PKCS #12 or JKS key store. */
final class Tls {
  private static final String STORE = "key-store";
  private static final String PASSWORD = "key-store-password";

  private final FeedSettings settings;
  private final Path store;
  private final char[] password;

  private Tls(FeedSettings settings) {
    this.settings = settings;
    this.store = settings.path(STORE);
    this.password = settings.optional(PASSWORD).orElse("").toCharArray();
  }

  /** Null if the feed is to speak plain HTTP. */
  static @Nullable Tls read(FeedSettings settings) {
    boolean hasStore = settings.optional(STORE).isPresent();
    return settings.optional(PASSWORD).isPresent() || hasStore ? new Tls(settings) : null;
  }

  SSLContext load() {
    if (!Files.isRegularFile(store) || !Files.isReadable(store)) {
      throw settings.bad(STORE, "there is no readable file " + store);
    }

    try {
      KeyStore keys = KeyStore.getInstance(store.toFile(), password);
      boolean hasKey = false;
      for (String alias : Collections.list(keys.aliases())) {
        hasKey |= keys.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class);
      }

      if (!hasKey) {
        throw settings.bad(STORE, store + " holds no private key");
      }

      KeyManagerFactory managers =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(keys, password);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), null, null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw e instanceof UnrecoverableKeyException
              || e.getCause() instanceof UnrecoverableKeyException
          ? settings.bad(PASSWORD, "it does not open " + store)
          : settings.bad(STORE, store + " is not a PKCS #12 or JKS key store");
    }
  }
}
