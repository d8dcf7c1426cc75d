package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import java.util.Optional;
import java.util.Properties;

/** The way to the console from a person's home, which names a Trino and has no catalog. */
public final class Login {
  private Login() {}

  /** Empty in a home that reads the tables itself. */
  public static Optional<ConsoleClient> of(Settings settings) {
    if (!settings.has(Key.TRINO_URL)
        || settings.values().has(Key.OUTSIDE_CATALOG)
        || settings.has(Key.CLIENT_SECRET)) {
      return Optional.empty();
    }

    Properties trino = settings.trinoProperties();
    String password = trino.getProperty("password");
    if (!settings.has(Key.CONSOLE_URL) || password == null) {
      throw new TapelakeException(
          "Cannot do that from this home, which has no catalog: set console.url, trino.client.user"
              + " and trino.client.password, or run `tapelake up` if the stack is yours.");
    }

    return Optional.of(
        new ConsoleClient(
            settings.values().address(Key.CONSOLE_URL.text()),
            trino.getProperty("user"),
            password));
  }
}
