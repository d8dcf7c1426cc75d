package io.tapelake.queries.cases;

import java.util.UUID;

/**
 * Who asks for a step.
 *
 * @param id names the request, so that sending it again after a lost reply adds nothing
 */
public record Request(String by, String id) {
  public Request {
    Limits.line("name", by);
    Limits.line("request id", id);
  }

  /** A request that has not been sent before. */
  public static Request by(String name) {
    return new Request(name, UUID.randomUUID().toString());
  }
}
