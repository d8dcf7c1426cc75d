package io.tapelake.events.channels;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.v1.ChannelMarks;
import java.util.function.Consumer;

/** Where an {@link Intake} puts new rows, and where channels are remembered between loads. */
public interface Destination {
  /**
   * Takes sole charge of the channel's source, and gives all its committed marks, oldest first. It
   * is called before anything else is done with a channel.
   */
  void recall(Channel channel, Consumer<ChannelMarks> marks);

  /** The row is valid only during the call. */
  void add(Channel channel, Event row);

  void remember(Channel channel, ChannelMarks marks);

  /**
   * Whether enough is waiting, or has waited long enough, for a commit. Asked after each message.
   */
  boolean isDue();

  /** Stores the rows and marks given since the last commit. For each source, all or none. */
  void commit();

  /**
   * As {@link #commit}, but it may return before they are stored. Commits keep their order, and a
   * later call throws this one's failure.
   */
  default void startCommit() {
    commit();
  }
}
