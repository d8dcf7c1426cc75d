package io.tapelake.console;

import io.javalin.http.Context;
import io.tapelake.access.Permission;
import io.tapelake.access.Person;
import io.tapelake.console.api.Call;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Reply;
import io.tapelake.console.api.Route;
import io.tapelake.console.api.Services;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The only way to a route: site, then person, then permission, and the audit before any reply. */
final class Guard {
  private final Services services;
  private final Sites sites;
  private final SignIn signIn;
  private final Trail trail;

  private interface Work {
    Reply run() throws IOException;
  }

  Guard(Services services, Sites sites, SignIn signIn, Trail trail) {
    this.services = services;
    this.sites = sites;
    this.signIn = signIn;
    this.trail = trail;
  }

  /** The one operation for someone who is not signed in. */
  void signIn(Context context) throws IOException {
    Trail.Entry entry = new Trail.Entry(context, "SIGN_IN", "POST " + Console.SESSION);
    Work open =
        () -> {
          sites.requireOwnSite(context);
          return signIn.open(entry);
        };
    audited(entry, open).send(context);
  }

  /**
   * @param parameters the names that the query string may have
   */
  void serve(Context context, Route route, Set<String> parameters) throws IOException {
    Trail.Entry entry = new Trail.Entry(context, action(route), route.toString());
    try (Call call = admit(entry)) {
      Work handle =
          () -> {
            check(call, route, parameters);
            try {
              return route.handler().handle(call);
            } finally {
              entry.details.putAll(call.audited());
            }
          };
      audited(entry, handle).send(context);
    }
  }

  private Call admit(Trail.Entry entry) {
    try {
      sites.requireOwnSite(entry.context);
      Supplier<Optional<Person>> now = signIn.identify(entry);
      Person person =
          now.get()
              .orElseThrow(
                  () -> new Refusal(Refusal.Code.NOT_SIGNED_IN, "Cannot do that: sign in first."));
      entry.person = person.name();
      return new Call(entry.context, services, person, now);
    } catch (RuntimeException e) {
      throw refuse(entry, e);
    }
  }

  private Reply audited(Trail.Entry entry, Work work) {
    Reply reply;
    try {
      reply = work.run();
    } catch (IOException | RuntimeException e) {
      throw refuse(entry, e);
    }

    trail.allowed(entry);
    return reply;
  }

  private Refusal refuse(Trail.Entry entry, Exception failure) {
    Refusal refusal = Errors.refusal(failure);
    trail.refused(entry, refusal);
    return refusal;
  }

  private static void check(Call call, Route route, Set<String> parameters) {
    Permission needed = route.permission();
    if (needed != null && !call.person().may(needed)) {
      throw Refusal.forbidden(
          "Cannot do that: none of your roles has the permission " + needed + ".");
    }

    // A misspelt filter would widen the answer unseen. A trailing & gives an empty name.
    for (String name : call.query().names()) {
      if (!name.isEmpty() && !parameters.contains(name)) {
        throw Refusal.badRequest(
            "Cannot use `%s`: the parameters of %s are %s.".formatted(name, route, parameters));
      }
    }
  }

  private static String action(Route route) {
    if (route.method().equals("GET")) {
      return "READ";
    }

    return route.path().equals(Console.SESSION) ? "SIGN_OUT" : "CHANGE";
  }
}
