package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * A day of Nasdaq TotalView-ITCH 5.0 in BinaryFILE framing, as Nasdaq publishes it. Each message
 * gives one {@code market_data} event. Memory follows the live orders, not the file's size.
 */
public final class ItchFile implements FileFormat {
  // About 32 messages.
  private static final int PREFETCH_BYTES = 1 << 10;

  /** Holds no state, so one instance serves any number of files and threads. */
  public ItchFile() {}

  @Override
  public String name() {
    return "ITCH 5.0 file";
  }

  @Override
  public Set<String> protocols() {
    return Set.of("itch");
  }

  @Override
  public boolean recognizes(byte[] head) {
    return Magic.of(Slice.of(head)) == Magic.NONE && BinaryFile.recognizes(head);
  }

  @Override
  public void decode(InputStream in, DecodeOptions options, MessageSink sink) throws IOException {
    Window window = new Window(in);
    Magic magic = Magic.of(window.peek(Magic.BYTES));
    if (magic != Magic.NONE) {
      throw new FeedException("it is " + magic.description() + ", not an ITCH BinaryFILE");
    }

    VenueDay day = new VenueDay(FileNames.venue(options), FileNames.date(options));
    String name = Objects.requireNonNullElse(options.channel(), day.venue() + ".itch");
    Channel channel =
        new Channel(name + "/" + day.date(), name, day.date(), Channel.Identity.PREFIX);
    Origin origin = new Origin(channel);
    BinaryFile file = new BinaryFile(window);
    ItchDecoder decoder = new ItchDecoder(day);
    long sequence = 0;
    long prefetchAt = 0;
    for (BinaryFile.Frame frame = file.next(); frame != BinaryFile.Frame.END; frame = file.next()) {
      Slice bytes = file.bytes();
      origin.next(channel, ++sequence, file.position(), bytes.fingerprint());
      if (frame == BinaryFile.Frame.UNREADABLE) {
        sink.unreadable(origin, reason(origin, file), bytes.copy());
      } else if (frame == BinaryFile.Frame.CUT_SHORT) {
        sink.cutShort(origin, reason(origin, file), bytes.copy());
      } else {
        List<Event> events = decoder.decode(bytes);
        Event event = events.get(0).set(Column.SEQUENCE, sequence);
        if (frame == BinaryFile.Frame.MESSAGE_WITHOUT_LENGTH) {
          event.flag(Flags.MISSING_LENGTH);
        }

        sink.events(origin, events);
      }

      if (window.position() >= prefetchAt) {
        decoder.orders().prefetch(window.buffered(PREFETCH_BYTES + ItchLengths.LONGEST));
        prefetchAt = window.position() + PREFETCH_BYTES;
      }
    }
  }

  private static String reason(Origin origin, BinaryFile file) {
    return "Cannot read message "
        + origin.sequence()
        + " at byte "
        + origin.position()
        + ": "
        + file.fault();
  }
}
