package io.tapelake.events.live;

import io.tapelake.events.Event;
import java.util.function.Consumer;

/** What one run of a {@link LiveFeed} may use. Thread-safe. */
public interface Gateway {
  /** Opens a sink with a Kafka transaction of its own. No two open sinks may share a source. */
  LiveSink open();

  /**
   * Gives, in any order, every committed row that matches, whether it has reached its table or is
   * still in Kafka. Call {@link LiveSink#delivered} first, to settle an earlier run's last commit.
   */
  void replay(Selection selection, Consumer<Event> rows);

  /** Says that the feed is set up, with words such as "accepts FIX on 127.0.0.1:9880". */
  void ready(String what);

  /** Takes a whole sentence for the operator, which must hold no secret. */
  void say(String sentence);
}
