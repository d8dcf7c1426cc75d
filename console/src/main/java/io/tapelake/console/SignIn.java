package io.tapelake.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.tapelake.access.Gate;
import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Services;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds out who is asking: by a session's cookie, or by the Basic scheme. */
final class SignIn {
  private final ConsoleSettings settings;
  private final Services services;
  private final Gate gate;
  private final InstantSource clock;
  private final Sessions sessions;
  private final Passwords passwords;
  private final Links links;

  record Me(
      String name,
      boolean seesAllDesks,
      List<String> desks,
      boolean seesClients,
      List<Permission> permissions) {}

  SignIn(ConsoleSettings settings, Services services, InstantSource clock) {
    this.settings = settings;
    this.services = services;
    this.gate = services.gate();
    this.clock = clock;
    this.sessions = new Sessions(clock);
    this.passwords = new Passwords(gate, clock);
    this.links = new Links(settings, clock);
  }

  static Reply me(Person person) {
    return Reply.json(
        new Me(
            person.name(),
            person.seesAllDesks(),
            person.desks().stream().sorted().toList(),
            person.seesClients(),
            person.permissions().stream().sorted().toList()));
  }

  /** Gives the person as the policy stands at each call, or empty once their right has ended. */
  Supplier<Optional<Person>> identify(Trail.Entry entry) {
    String authorization = entry.context.header("Authorization");
    if (authorization != null) {
      Sessions.Holder holder = holder(basic(authorization, entry).name());
      Instant end = clock.instant().plus(Sessions.LIFETIME);
      return () -> clock.instant().isAfter(end) ? Optional.empty() : person(holder);
    }

    String cookie = cookie(entry.context);
    sessions.use(cookie);
    return () -> {
      Optional<Person> person = sessions.find(cookie).flatMap(this::person);
      if (person.isEmpty()) {
        sessions.end(cookie);
      }

      return person;
    };
  }

  /**
   * Takes a user and a password, or the token of a link. The session opens as the reply is sent.
   */
  Reply open(Trail.Entry entry) {
    Parameters body = Call.bodyOf(entry.context);
    Optional<String> token = body.text("token");
    entry.details.put("by", token.isPresent() ? "link" : "password");
    if (token.isPresent() && !links.redeem(token.get())) {
      throw new Refusal(
          Refusal.Code.NOT_SIGNED_IN,
          "Cannot use this link: it is used or too old. `tapelake console` prints a new one.");
    }

    Person person =
        token.isPresent()
            ? gate.owner()
            : check(body.required("user"), body.required("password"), entry);
    entry.person = person.name();
    return context -> {
      sessions.end(cookie(context));
      setCookie(context, sessions.open(holder(person.name())));
      me(person).send(context);
    };
  }

  Reply end() {
    return context -> {
      sessions.end(cookie(context));
      setCookie(context, "; Max-Age=0");
      context.status(204);
    };
  }

  private Sessions.Holder holder(String name) {
    return new Sessions.Holder(name, services.passwordStamp(name));
  }

  /** A new password ends the old one's sessions, and so does a new user of the same name. */
  private Optional<Person> person(Sessions.Holder holder) {
    return gate.person(holder.name()).filter(person -> holder.equals(holder(holder.name())));
  }

  private Person basic(String authorization, Trail.Entry entry) {
    String pair = "";
    try {
      if (authorization.regionMatches(true, 0, "Basic ", 0, 6)) {
        pair = new String(Base64.getDecoder().decode(authorization.substring(6).strip()), UTF_8);
      }
    } catch (IllegalArgumentException e) {
      // Refused below.
    }

    int colon = pair.indexOf(':');
    if (colon < 0) {
      throw new Refusal(
          Refusal.Code.NOT_SIGNED_IN,
          "Cannot read the Authorization header: use the Basic scheme.");
    }

    return check(pair.substring(0, colon), pair.substring(colon + 1), entry);
  }

  private Person check(String user, String password, Trail.Entry entry) {
    // What is no user's name may be a password typed in the wrong place.
    if (gate.person(user).isPresent()) {
      entry.details.put("user", user);
    }

    Person person = passwords.check(user, password);
    entry.details.remove("user");
    return person;
  }

  private String cookie(Context context) {
    return Objects.requireNonNullElse(context.cookie(settings.cookieName()), "");
  }

  private void setCookie(Context context, String value) {
    context.header(
        "Set-Cookie",
        "%s=%s; Path=/v1; HttpOnly; SameSite=Strict%s"
            .formatted(settings.cookieName(), value, settings.isSecure() ? "; Secure" : ""));
  }
}
