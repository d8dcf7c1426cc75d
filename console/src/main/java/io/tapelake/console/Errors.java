package io.tapelake.console;

import io.javalin.http.Context;
import io.tapelake.console.api.Json;
import io.tapelake.console.api.Refusal;
import io.tapelake.console.api.Refusal.Code;
import io.tapelake.events.TapelakeException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every failure the API's one shape. */
final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

  private Errors() {}

  static Refusal refusal(Exception failure) {
    if (failure instanceof Refusal refusal) {
      return refusal;
    }

    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SocketException
          || cause instanceof SocketTimeoutException
          || cause instanceof UnknownHostException) {
        LOG.warn("Cannot reach a server: {}", failure.toString());
        return new Refusal(
            Code.UNAVAILABLE, "Cannot reach a server of the stack: " + cause.getMessage());
      }
    }

    if (failure instanceof TapelakeException) {
      String message = String.valueOf(failure.getMessage());
      return new Refusal(message.contains("Access Denied") ? Code.FORBIDDEN : Code.FAILED, message);
    }

    LOG.error("A request has failed", failure);
    return new Refusal(Code.INTERNAL, "Cannot answer: the cause is in the console's log.");
  }

  static void send(Context context, Refusal refusal) {
    // A browser would cover the sign-in page with a prompt of its own.
    if (refusal.code() == Code.NOT_SIGNED_IN
        && !String.valueOf(context.userAgent()).startsWith("Mozilla/")) {
      context.header("WWW-Authenticate", "Basic realm=\"Tapelake\", charset=\"UTF-8\"");
    }

    Map<String, Object> error =
        Map.of("code", refusal.code(), "message", String.valueOf(refusal.getMessage()));
    context
        .status(refusal.code().status())
        .contentType("application/json")
        .result(Json.bytes(Map.of("error", error)));
  }
}
