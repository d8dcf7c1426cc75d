package io.tapelake.events;

/**
 * A whole input cannot be read. The message is the place and the cause, in lower case and without a
 * full stop, to follow "Cannot read FILE: ".
 */
public class FeedException extends TapelakeException {
  public FeedException(String message) {
    super(message);
  }

  /** The input does not say which day it is from, and neither did the user. */
  public static final class MissingDate extends FeedException {
    public MissingDate(String message) {
      super(message);
    }
  }
}
