package io.tapelake.http;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads that read requests and write replies, each against a deadline. The JDK's server has
 * only process-wide timeouts, but it reads on these threads from a channel that an interrupt
 * closes, so this covers the TLS handshake and the headers too.
 */
final class RequestThreads implements Executor {
  private static final int THREADS = 64;
  private static final int WAITING = 1024;

  private final long timeoutNanos;
  private final Map<Thread, Long> deadlines = new ConcurrentHashMap<>();
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(WAITING),
          RequestThreads::daemon);

  RequestThreads(Duration timeout) {
    this.timeoutNanos = timeout.toNanos();
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable exchange) {
    pool.execute(
        () -> {
          startClock();
          try {
            exchange.run();
          } finally {
            stopClock();
          }
        });
  }

  /** The calling thread starts to wait for its client. */
  void startClock() {
    deadlines.put(Thread.currentThread(), System.nanoTime() + timeoutNanos);
  }

  void stopClock() {
    deadlines.remove(Thread.currentThread());
  }

  void dropSlowClients() {
    for (Thread thread : deadlines.keySet()) {
      // Atomic with stopClock, so that the interrupt never hits the thread's next request.
      deadlines.computeIfPresent(
          thread,
          (late, deadline) -> {
            if (System.nanoTime() - deadline > 0) {
              late.interrupt();
            }

            return deadline;
          });
    }
  }

  /** Takes no more requests, and gives replies a moment to be written. */
  void drain() throws InterruptedException {
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.SECONDS);
  }

  void abort() {
    pool.shutdownNow();
  }

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "http-request");
    thread.setDaemon(true);
    return thread;
  }
}
