package io.tapelake.console.api;

import io.tapelake.access.Permission;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * One operation of the API. The server calls its handler only for a person who is signed in and has
 * the permission, and records the outcome in the audit table before it sends the reply.
 *
 * @param path as OpenAPI writes it, such as {@code /v1/alerts/{id}}
 * @param permission null if anyone who is signed in may call it
 */
public record Route(String method, String path, @Nullable Permission permission, Handler handler) {
  /** Throws a {@link Refusal} or a TapelakeException to send an error. */
  @FunctionalInterface
  public interface Handler {
    Reply handle(Call call) throws IOException;
  }

  /** For what changes nothing. */
  public static Route get(String path, Handler handler) {
    return new Route("GET", path, null, handler);
  }

  public static Route post(String path, Handler handler) {
    return new Route("POST", path, null, handler);
  }

  public Route needs(Permission needed) {
    return new Route(method, path, needed, handler);
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
