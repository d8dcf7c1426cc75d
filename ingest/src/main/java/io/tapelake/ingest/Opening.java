package io.tapelake.ingest;

import static io.tapelake.events.Origin.HASH;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.Channel;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.channels.Destination;
import io.tapelake.events.v1.ChannelMarks;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/**
 * Remembers which channels a file's first bytes have gone to. An ITCH file's name decides its date
 * and venue, so without this a renamed copy would be stored again.
 */
public final class Opening {
  private static final String PREFIX = "opening/";
  private static final int BYTES = 64 << 10;

  private final Channel memory;
  private final DecodeOptions options;
  private final Destination destination;
  private final LoadListener listener;
  private boolean checked;

  Opening(byte[] head, DecodeOptions options, Destination destination, LoadListener listener) {
    long hash = HASH.hashBytesToLong(head, 0, Math.min(head.length, BYTES));
    String name = PREFIX + HexFormat.of().toHexDigits(hash);
    this.memory = new Channel(name, name, null, Channel.Identity.CONTENT);
    this.options = options;
    this.destination = destination;
    this.listener = listener;
  }

  /** Whether the channel is such a memory, which has no rows. */
  public static boolean isMemory(Channel channel) {
    return channel.name().startsWith(PREFIX)
        && channel.name().equals(channel.source())
        && channel.day() == null;
  }

  /** The key, in such a memory's marks, of a channel that the file went to. */
  public static long key(Channel channel) {
    return HASH.hashBytesToLong((channel.day() + " " + channel.name()).getBytes(UTF_8));
  }

  /** Called as each of the file's channels opens. The later ones are branches of the first. */
  void check(Channel channel) {
    if (checked) {
      return;
    }

    this.checked = true;
    Set<Long> earlier = new HashSet<>();
    destination.recall(memory, marks -> earlier.addAll(marks.getKeysList()));
    long key = key(channel);
    if (earlier.contains(key)) {
      return;
    }

    String place = "channel " + channel.name() + " of " + channel.day();
    boolean guessed =
        options.date() == null && options.venue() == null && options.channel() == null;
    if (!earlier.isEmpty() && guessed) {
      throw new FeedException(
          "its name makes it "
              + place
              + ", but a file that starts with the same bytes was loaded"
              + " under another date, venue or channel; give the --date and --venue that you mean");
    } else if (!earlier.isEmpty()) {
      listener.warn(
          "A file that starts with the same bytes was loaded under another date, venue or channel."
              + " Those rows stay, and these are stored as well, as "
              + place
              + ".");
    } else if (options.date() == null || options.venue() == null) {
      listener.warn("Taken to be " + place + ".");
    }

    destination.remember(memory, ChannelMarks.newBuilder().addKeys(key).build());
  }
}
