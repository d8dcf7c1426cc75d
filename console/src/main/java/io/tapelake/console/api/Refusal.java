package io.tapelake.console.api;

import io.tapelake.events.TapelakeException;

/** Ends a request with {@code {"error": {"code": ..., "message": ...}}}. */
public final class Refusal extends TapelakeException {
  /** The names are part of the API. */
  public enum Code {
    BAD_REQUEST(400),
    NOT_SIGNED_IN(401),
    FORBIDDEN(403),
    NOT_FOUND(404),
    CONFLICT(409),
    TOO_LARGE(413),
    FAILED(422),
    TOO_MANY(429),
    INTERNAL(500),
    UNAVAILABLE(503);

    private final int status;

    Code(int status) {
      this.status = status;
    }

    public int status() {
      return status;
    }
  }

  private final Code code;

  public Refusal(Code code, String message) {
    super(message);
    this.code = code;
  }

  public static Refusal badRequest(String message) {
    return new Refusal(Code.BAD_REQUEST, message);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(Code.FORBIDDEN, message);
  }

  /** Also for what exists on another desk, so that its existence is not given away. */
  public static Refusal notFound(String message) {
    return new Refusal(Code.NOT_FOUND, message);
  }

  public static Refusal conflict(String message) {
    return new Refusal(Code.CONFLICT, message);
  }

  public Code code() {
    return code;
  }
}
