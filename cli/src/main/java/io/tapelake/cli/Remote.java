package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.deploy.Login;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.ConsoleClient;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.named.Inquiry;
import org.jspecify.annotations.Nullable;

/** What commands share in a person's home, where the console does their work. */
final class Remote {
  private Remote() {}

  /** Null in a home that reads the tables itself. */
  static @Nullable ConsoleClient console(Tapelake tapelake) {
    return Login.of(tapelake.home().settings()).orElse(null);
  }

  /** Who acts, given {@code --by}. Only the owner may name someone else. */
  static String actor(Tapelake tapelake, @Nullable String by) {
    String user = tapelake.home().settings().trinoProperties().getProperty("user");
    if (by != null && !by.equals(user) && console(tapelake) != null) {
      throw new TapelakeException("Cannot act as " + by + ": this home signs in as " + user + ".");
    }

    return by == null ? user : by;
  }

  /** Gives the pinned {@code sql}, and the pins as {@code as_of}. */
  static JsonNode pin(ConsoleClient console, Inquiry inquiry, AsOf moment) {
    return console
        .call("pinned-sql")
        .with("sql", inquiry.sql())
        .with("since", inquiry.firstDay())
        .with("as_of", moment.given())
        .post();
  }

  static void say(Tapelake tapelake, JsonNode sentences) {
    sentences.forEach(sentence -> tapelake.terminal().say(sentence.asText()));
  }
}
