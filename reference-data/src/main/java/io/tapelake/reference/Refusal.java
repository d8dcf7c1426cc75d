package io.tapelake.reference;

/** Why a file cannot be loaded. Whoever catches it adds the file's name. */
final class Refusal extends RuntimeException {
  private static final int SHOWN_CHARACTERS = 60;

  Refusal(String cause) {
    super(cause, null, false, false);
  }

  static Refusal atLine(int line, String cause) {
    return new Refusal("line " + line + ": " + cause);
  }

  static String quote(String value) {
    boolean cut = value.length() > SHOWN_CHARACTERS;
    String shown = cut ? value.substring(0, SHOWN_CHARACTERS) + "..." : value;
    return "'" + shown.replaceAll("\\p{Cntrl}+", " ") + "'";
  }
}
