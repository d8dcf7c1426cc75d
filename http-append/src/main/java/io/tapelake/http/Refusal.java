package io.tapelake.http;

/** A request that is turned down as a whole. The message is a sentence for the sender. */
final class Refusal extends Exception {
  private final int status;
  private final String code;

  Refusal(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  static Refusal tooLarge(String what) {
    return new Refusal(
        413, "too_large", "Cannot take a request with more than " + what + ". Split it.");
  }

  static Refusal unavailable(String cause) {
    return new Refusal(
        503,
        "unavailable",
        "Cannot answer now: " + cause + ". Send the same request again; nothing will be doubled.");
  }

  int status() {
    return status;
  }

  String code() {
    return code;
  }
}
