package io.tapelake.fix;

import io.tapelake.events.Origin;

/** Where in its input a message starts. */
record Place(long position, long line) {
  /** A live session has neither lines nor offsets. */
  static final Place LIVE = new Place(Origin.UNKNOWN, Origin.UNKNOWN);

  String cannotRead(String cause) {
    if (equals(LIVE)) {
      return "Cannot read the message: " + cause;
    }

    return "Cannot read the message at line " + line + ", byte " + position + ": " + cause;
  }
}
