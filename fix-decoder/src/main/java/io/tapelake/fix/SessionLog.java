package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quickfix.Log;

/** Gives a session's errors to the operator, and all of it to a log file if there is one. */
final class SessionLog implements Log {
  private final Consumer<String> errors;
  private final @Nullable Log file;

  SessionLog(Consumer<String> errors, @Nullable Log file) {
    this.errors = errors;
    this.file = file;
  }

  /** Logs the bytes as received. The engine is given a shorter message. */
  void received(byte[] bytes) {
    if (file != null) {
      file.onIncoming(new String(Secrets.maskWithin(bytes), ISO_8859_1));
    }
  }

  void closeFile() throws IOException {
    if (file instanceof Closeable closeable) {
      closeable.close();
    }
  }

  /** A record keeper does not empty its log when the numbers restart. */
  @Override
  public void clear() {}

  @Override
  public void onIncoming(String message) {}

  @Override
  public void onOutgoing(String message) {
    if (file != null) {
      file.onOutgoing(masked(message));
    }
  }

  @Override
  public void onEvent(String text) {
    if (file != null) {
      file.onEvent(masked(text));
    }
  }

  @Override
  public void onErrorEvent(String text) {
    errors.accept(masked(text));
    if (file != null) {
      file.onErrorEvent(masked(text));
    }
  }

  private static String masked(String text) {
    return new String(Secrets.maskWithin(text.getBytes(ISO_8859_1)), ISO_8859_1);
  }
}
