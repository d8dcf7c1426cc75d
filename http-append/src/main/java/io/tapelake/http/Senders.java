package io.tapelake.http;

import io.tapelake.events.live.Gateway;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The senders that one run is serving, each on its own thread. Thread-safe. */
final class Senders {
  private record Served(SenderThread thread, Instant lastCall) {}

  private static final Duration IDLE = Duration.ofHours(1);

  private final Gateway gateway;
  private final HttpSettings settings;
  private final Clock clock;
  private final Map<String, Served> served = new HashMap<>();
  private boolean stopped;

  Senders(Gateway gateway, HttpSettings settings, Clock clock) {
    this.gateway = gateway;
    this.settings = settings;
    this.clock = clock;
  }

  Reply answer(Call call) throws Refusal, InterruptedException {
    return thread(call.channel().sender()).answer(call, settings.commitTimeout());
  }

  /** Refuses new calls, and gives those that wait their usual time to be committed. */
  void stop() throws InterruptedException {
    List<SenderThread> threads;
    synchronized (this) {
      this.stopped = true;
      threads = served.values().stream().map(Served::thread).toList();
    }

    threads.forEach(SenderThread::stop);
    long deadline = System.nanoTime() + settings.commitTimeout().toNanos();
    for (SenderThread thread : threads) {
      thread.join(deadline);
    }
  }

  private synchronized SenderThread thread(String sender) throws Refusal {
    if (stopped) {
      throw Refusal.unavailable("the gateway is stopping");
    }

    Instant now = clock.instant();
    Served known = served.get(sender);
    if (known == null && served.size() == Limits.SENDERS) {
      makeRoom(now);
    }

    SenderThread thread;
    if (known != null && known.thread().isAlive()) {
      thread = known.thread();
    } else {
      thread = new SenderThread(sender, new Session(gateway, settings, clock), gateway::say);
      thread.start();
    }

    served.put(sender, new Served(thread, now));
    return thread;
  }

  private void makeRoom(Instant now) throws Refusal {
    for (Map.Entry<String, Served> entry : served.entrySet()) {
      if (entry.getValue().lastCall().plus(IDLE).isBefore(now)) {
        entry.getValue().thread().stop();
        served.remove(entry.getKey());
        return;
      }
    }

    throw new Refusal(
        429,
        "too_many_channels",
        "Cannot serve another sender: " + Limits.SENDERS + " have called in the last hour.");
  }
}
