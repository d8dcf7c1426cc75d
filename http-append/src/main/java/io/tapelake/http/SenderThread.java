package io.tapelake.http;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.CommitPace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Answers one sender's calls in turn. Those that wait together share a commit, and none is answered
 * before it. A sender that waits for Kafka or the lake holds up no other.
 */
final class SenderThread {
  private record Job(Call call, CompletableFuture<Reply> reply) {}

  private static final long POLL_MS = 100;

  private final String sender;
  private final Session session;
  private final Consumer<String> say;
  private final Thread thread;
  private final CommitPace pace = new CommitPace();

  // Bounded by the number of request threads, each of which waits for its job.
  private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
  private volatile boolean stopping;
  private boolean failing;

  SenderThread(String sender, Session session, Consumer<String> say) {
    this.sender = sender;
    this.session = session;
    this.say = say;
    this.thread = new Thread(this::run, "http-sender-" + sender);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  boolean isAlive() {
    return thread.isAlive();
  }

  Reply answer(Call call, Duration patience) throws Refusal, InterruptedException {
    Job job = new Job(call, new CompletableFuture<>());
    jobs.add(job);
    try {
      return job.reply().get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException | ExecutionException e) {
      throw Refusal.unavailable("Kafka or the lake has not answered in time");
    } finally {
      jobs.remove(job);
    }
  }

  /** Asks the thread to end once it has answered the calls that wait. */
  void stop() {
    this.stopping = true;
  }

  /** Waits for the thread to end, and interrupts it at the deadline. */
  void join(long deadlineNanos) throws InterruptedException {
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    } finally {
      thread.interrupt();
    }
  }

  private void run() {
    try {
      while (!stopping || !jobs.isEmpty()) {
        Job first = jobs.poll(POLL_MS, TimeUnit.MILLISECONDS);
        if (first != null) {
          serve(first);
        }
      }
    } catch (InterruptedException e) {
      // Only join interrupts, and the thread ends here as it asks.
    } finally {
      closeSession();
    }
  }

  private void serve(Job first) {
    List<Job> group = new ArrayList<>();
    List<Reply> replies = new ArrayList<>();
    pace.resume();
    try {
      group.add(first);
      session.turnDay();
      replies.add(session.answer(first.call()));
      while (!pace.isOverdue() && jobs.drainTo(group, 1) > 0) {
        replies.add(session.answer(group.get(replies.size()).call()));
      }

      pace.commit(session::commit, false);
    } catch (RuntimeException e) {
      fail(group, e);
      return;
    }

    if (failing) {
      this.failing = false;
      say.accept("Sender " + sender + " is served again.");
    }

    for (int i = 0; i < group.size(); i++) {
      group.get(i).reply().complete(replies.get(i));
    }
  }

  private void fail(List<Job> group, RuntimeException failure) {
    if (!failing) {
      this.failing = true;
      say.accept("Sender " + sender + " is told to try again. " + describe(failure));
    }

    // The cause may name the firm's hosts, so only the operator is told it.
    Reply reply = Reply.of(Refusal.unavailable("Kafka or the lake cannot be used"));
    group.forEach(job -> job.reply().complete(reply));
    closeSession();
  }

  private void closeSession() {
    try {
      session.close();
    } catch (RuntimeException e) {
      say.accept("Cannot close the sink of sender " + sender + ". " + describe(e));
    }
  }

  private static String describe(RuntimeException failure) {
    return failure instanceof TapelakeException
        ? String.valueOf(failure.getMessage())
        : "The cause is " + failure + ".";
  }
}
