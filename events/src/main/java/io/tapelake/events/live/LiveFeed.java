package io.tapelake.events.live;

import java.io.IOException;

/** A source of messages that has no end, such as a session or a multicast group. */
public interface LiveFeed {
  /**
   * Receives until the thread is interrupted, then commits what it has and frees its sockets.
   *
   * <p>After a failure it is called again, and must rebuild all its state from the gateway. If it
   * fails before it first calls {@link Gateway#ready}, the fault is taken to be in its settings.
   */
  void run(Gateway gateway) throws IOException, InterruptedException;
}
