package io.tapelake.events.kafka;

import io.tapelake.events.TapelakeException;
import org.jspecify.annotations.Nullable;

/** Runs one commit at a time, on this thread or another. Once one has failed, none follows. */
final class Background implements AutoCloseable {
  private static final long CLOSING_MILLIS = 5000;

  private @Nullable Thread thread;
  private volatile @Nullable Throwable failure;

  /** Call {@link #await} first. */
  void run(Runnable commit) {
    try {
      commit.run();
    } catch (RuntimeException e) {
      this.failure = e;
      throw e;
    }
  }

  /** Call {@link #await} first. */
  void start(Runnable commit) {
    this.thread = new Thread(commit, "tapelake-commit");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((ended, thrown) -> this.failure = thrown);
    thread.start();
  }

  /** Returns once no commit is running, or throws what one threw. */
  void await() {
    try {
      if (thread != null) {
        thread.join();
        this.thread = null;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TapelakeException("Cannot go on publishing: interrupted.", e);
    }

    Throwable thrown = failure;
    if (thrown instanceof RuntimeException exception) {
      throw exception;
    } else if (thrown != null) {
      throw new IllegalStateException("Cannot go on publishing", thrown);
    }
  }

  /** Gives a running commit a moment to end, and then stops it. */
  @Override
  public void close() {
    if (thread == null) {
      return;
    }

    boolean interrupted = !join(thread);
    thread.interrupt();
    // It should have let go of the producer that the caller closes next.
    interrupted |= !join(thread);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns false if this thread was interrupted. */
  private static boolean join(Thread other) {
    try {
      other.join(CLOSING_MILLIS);
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
