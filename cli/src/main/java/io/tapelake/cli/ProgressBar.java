package io.tapelake.cli;

import io.tapelake.ingest.LoadListener;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.LongSupplier;

/** How far one file has been read: redrawn in place for a person, a line now and then for a log. */
final class ProgressBar implements LoadListener, AutoCloseable {
  private static final int WIDTH = 24;
  private static final int MAX_NAME_LENGTH = 28;
  private static final String ERASE_LINE = "\r\033[K";

  private final Terminal terminal;
  private final Path file;
  private final LongSupplier nanoClock;
  private final long intervalNanos;
  private long drawnNanos;
  private long bytesRead;
  private long size;

  ProgressBar(Terminal terminal, Path file, LongSupplier nanoClock) {
    this.terminal = terminal;
    this.file = file;
    this.nanoClock = nanoClock;
    this.intervalNanos = Duration.ofMillis(terminal.interactive() ? 100 : 10_000).toNanos();
    this.drawnNanos = nanoClock.getAsLong();
  }

  @Override
  public void progress(long bytesRead, long size) {
    this.bytesRead = bytesRead;
    this.size = size;
    long now = nanoClock.getAsLong();
    if (now - drawnNanos < intervalNanos) {
      return;
    }

    this.drawnNanos = now;
    if (terminal.interactive()) {
      terminal.err().append(ERASE_LINE).append(Texts.visible(bar())).flush();
    } else {
      terminal.say(bar());
    }
  }

  @Override
  public void warn(String warning) {
    erase();
    terminal.say(file + ": " + warning);
  }

  @Override
  public void close() {
    erase();
    if (bytesRead > 0) {
      terminal.say(bar());
    }
  }

  private void erase() {
    if (terminal.interactive()) {
      terminal.err().append(ERASE_LINE).flush();
    }
  }

  private String bar() {
    // A line that wraps cannot be redrawn.
    String name = String.valueOf(file.getFileName());
    if (terminal.interactive() && name.length() > MAX_NAME_LENGTH) {
      name = "..." + name.substring(name.length() - MAX_NAME_LENGTH + 3);
    }

    String amount = String.format(Locale.ROOT, "%,.1f MB", bytesRead / 1e6);
    if (size == 0) {
      return name + " " + amount;
    }

    // The file may be growing.
    int percent = (int) Math.min(100, bytesRead * 100 / size);
    int filled = percent * WIDTH / 100;
    return String.format(
        Locale.ROOT,
        "%s [%s%s] %3d%% %s",
        name,
        "#".repeat(filled),
        ".".repeat(WIDTH - filled),
        percent,
        amount);
  }
}
