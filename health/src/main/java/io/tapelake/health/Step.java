package io.tapelake.health;

import io.tapelake.events.TapelakeException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One question to a server, on a thread of its own, so that a hang holds up no other. */
final class Step<T> {
  private final String subject;
  private final String what;
  private final FutureTask<T> task;
  private boolean isAbandoned;

  /** Thrown in a step that needs the answer of one that failed, which is the one to report. */
  private static final class Skipped extends RuntimeException {
    Skipped(Throwable cause) {
      super(cause);
    }
  }

  /**
   * Starts at once.
   *
   * @param what completes "Cannot read"
   */
  Step(String subject, String what, Callable<T> work) {
    this.subject = subject;
    this.what = what;
    this.task = new FutureTask<>(work);
    Thread thread = new Thread(task, "status-" + subject);
    thread.setDaemon(true);
    thread.start();
  }

  /** The answer, for another step. */
  T need() throws InterruptedException {
    try {
      return task.get();
    } catch (ExecutionException | CancellationException e) {
      throw new Skipped(e);
    }
  }

  /** Waits, for another step, and says whether there is an answer. */
  boolean succeeds() throws InterruptedException {
    try {
      task.get();
      return true;
    } catch (ExecutionException | CancellationException e) {
      return false;
    }
  }

  /** The answer; or null, and the report says why unless an earlier failure explains it. */
  @Nullable T await(Deadline deadline, Report report) {
    try {
      return task.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      task.cancel(true);
      report.unknown(subject, "Cannot read " + what + ": no answer came within status.timeout.");
    } catch (ExecutionException e) {
      if (!isAbandoned && !(e.getCause() instanceof Skipped)) {
        report.unknown(subject, sentence(Objects.requireNonNullElse(e.getCause(), e)));
      }
    } catch (CancellationException e) {
      // Its server has no process, which the report says.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      report.unknown(subject, "Cannot read " + what + ": interrupted.");
    }
    return null;
  }

  /** Gives up on a server that has no process. The report says so already. */
  void abandon() {
    this.isAbandoned = true;
    task.cancel(true);
  }

  private String sentence(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String text =
        failure instanceof TapelakeException
            ? String.valueOf(failure.getMessage())
            : "Cannot read "
                + what
                + ": "
                + Objects.requireNonNullElse(root.getMessage(), root.toString());
    return text.endsWith(".") ? text : text + ".";
  }
}
