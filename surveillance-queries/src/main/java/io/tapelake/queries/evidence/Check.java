package io.tapelake.queries.evidence;

/**
 * One finding of a verification.
 *
 * @param part the archive, or a file in it
 * @param detail a sentence
 */
public record Check(String part, Result result, String detail) {
  /** A pack stands unless a check of it {@linkplain #fails fails}. */
  public enum Result {
    OK,
    /** Worth knowing, but nothing that the pack cites has changed. */
    NOTE,
    /** A recorded withdrawal has taken cited rows from the table. */
    WITHDRAWN,
    DIFFERENT,
    /** The lake could not be read, so nothing is proven. */
    UNREADABLE
  }

  public boolean fails() {
    return result != Result.OK && result != Result.NOTE;
  }
}
