package io.tapelake.cli;

import io.tapelake.queries.Rows;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints one result as its rows arrive. Closing it leaves the writer open. */
abstract class ResultPrinter implements Rows, AutoCloseable {
  private final Writer out;

  ResultPrinter(Writer out) {
    this.out = out;
  }

  @Override
  public abstract void start(List<String> columns);

  @Override
  public abstract void add(List<@Nullable Object> row);

  @Override
  public void close() {
    flush();
  }

  /** Shows the rows so far. */
  void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new OutputException(e);
    }
  }

  final void line(CharSequence text) {
    try {
      out.append(text).append('\n');
    } catch (IOException e) {
      throw new OutputException(e);
    }
  }

  /** Standard output failed, as opposed to an input. */
  static final class OutputException extends RuntimeException {
    OutputException(IOException cause) {
      super(cause.getMessage(), cause);
    }

    boolean isBrokenPipe() {
      return "Broken pipe".equals(getMessage());
    }
  }
}
