package io.tapelake.console;

import io.javalin.http.Context;
import io.tapelake.console.api.Refusal;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Keeps other sites from using a browser's session, or a name that they point at this machine. */
final class Sites {
  // On any port, as at the near end of a tunnel.
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]+)?");
  private static final String CONTENT_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final String origin;
  private final String scheme;

  Sites(ConsoleSettings settings) {
    this.scheme = settings.url().getScheme() + "://";
    this.origin = origin(settings.url().getRawAuthority());
  }

  static void addHeaders(Context context) {
    context
        .header("Content-Security-Policy", CONTENT_POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "same-origin")
        .header("Cross-Origin-Resource-Policy", "same-origin")
        .header("Cross-Origin-Opener-Policy", "same-origin")
        .header("Cache-Control", "no-store");
  }

  /** Enough for the pages, which hold no data, and to which any site may link. */
  void requireOwnHost(Context context) {
    String host = host(context);
    if (!LOOPBACK.matcher(host).matches() && !origin(host).equals(origin)) {
      throw Refusal.forbidden("Cannot answer under this host name: it is not that of console.url.");
    }
  }

  void requireOwnSite(Context context) {
    requireOwnHost(context);
    String site = Objects.requireNonNullElse(context.header("Sec-Fetch-Site"), "none");
    String from = Objects.requireNonNullElse(context.header("Origin"), origin);
    String host = host(context);
    boolean isLocal = LOOPBACK.matcher(host).matches() && from.equals("http://" + host);
    if (!site.matches("same-origin|none") || !(from.equals(origin) || isLocal)) {
      throw Refusal.forbidden("Cannot take a request from another site.");
    }
  }

  /** As a browser writes it. */
  private String origin(String authority) {
    String usualPort = scheme.equals("https://") ? ":443$" : ":80$";
    return scheme + authority.toLowerCase(Locale.ROOT).replaceFirst(usualPort, "");
  }

  private static String host(Context context) {
    return Objects.requireNonNullElse(context.header("Host"), "");
  }
}
