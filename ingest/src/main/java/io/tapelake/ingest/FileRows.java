package io.tapelake.ingest;

import io.tapelake.events.Channel;
import io.tapelake.events.Event;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.v1.ChannelMarks;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Decodes a file for a check: nothing is published, and no load or feed is disturbed. */
public final class FileRows {
  private FileRows() {}

  /**
   * Gives the events, dead letters and receipts that a load into an empty lake would store, without
   * reference data. Each is valid only during the call.
   */
  public static Outcome read(
      FeedFile file, BiConsumer<Channel, Event> rows, LoadListener listener) {
    Passage forgetful = new Passage((channel, event) -> {});
    Destination destination =
        new Destination() {
          @Override
          public void add(Channel channel, Event row) {
            rows.accept(channel, row);
          }

          @Override
          public boolean isDue() {
            return forgetful.isDue();
          }

          @Override
          public void commit() {
            forgetful.commit();
          }

          @Override
          public void recall(Channel channel, Consumer<ChannelMarks> marks) {}

          @Override
          public void remember(Channel channel, ChannelMarks marks) {}
        };
    return file.read(destination, () -> {}, Formats.NOTHING_STORED, event -> {}, listener);
  }
}
