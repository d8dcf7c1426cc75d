package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.Gateway;
import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The ITCH messages of one transport session on one day, on their way to a sink. */
final class ItchSession {
  private static final int RECENT = 1 << 16;
  private static final int MAX_HOLES = 1 << 16;

  private final VenueDay day;
  private final Channel channel;
  private final Origin origin;
  private final ItchDecoder decoder;

  // Repeats go to the sink like any message, but must not change an order a second time.
  private final ItchDecoder forRepeats;
  private final LongLinkedOpenHashSet recent = new LongLinkedOpenHashSet();
  private final TreeMap<Long, Long> holes = new TreeMap<>();
  private long next = 1;

  /**
   * Starts with no orders.
   *
   * @param session null for messages without numbers, which are recognised by their content
   */
  ItchSession(VenueDay day, @Nullable String feed, @Nullable String session) {
    String name =
        Objects.requireNonNullElse(feed, day.venue() + ".itch")
            + "."
            + Objects.requireNonNullElse(session, "without-numbers");
    Channel.Identity identity =
        session == null ? Channel.Identity.CONTENT : Channel.Identity.SEQUENCE;
    this.day = day;
    this.channel = new Channel(name + "/" + day.date(), name, day.date(), identity);
    this.origin = new Origin(channel);
    this.decoder = new ItchDecoder(day);
    this.forRepeats = new ItchDecoder(day);
  }

  Channel channel() {
    return channel;
  }

  LocalDate date() {
    return day.date();
  }

  /** The number after the highest that was decoded. */
  long next() {
    return next;
  }

  /** Goes on after what the channel holds, with the orders that were live there. */
  void resume(List<SequenceRange> delivered, Gateway gateway) {
    for (SequenceRange range : delivered) {
      advance(range.first());
      next = range.last() + 1;
    }

    if (!delivered.isEmpty()) {
      StoredBook book = new StoredBook();
      gateway.replay(StoredBook.selection(channel), book::add);
      book.restore(decoder);
    }
  }

  /** Takes a message with its number, or with {@link Origin#UNKNOWN} if the session has none. */
  void accept(long sequence, Slice message, Arrival arrival, MessageSink sink) {
    long fingerprint = message.fingerprint();
    origin.next(channel, sequence, arrival.position(), fingerprint);
    boolean numbered = sequence != Origin.UNKNOWN;
    boolean late = numbered && sequence < next;
    boolean fresh = numbered ? (late ? fill(sequence) : advance(sequence)) : isNew(fingerprint);
    String fault = ItchLengths.fault(message);
    if (fault != null) {
      String what = numbered ? "message " + sequence : "a message";
      sink.unreadable(origin, arrival.cannotRead(what, fault), message.copy());
      return;
    }

    List<Event> events = (fresh ? decoder : forRepeats).decode(message);
    Event event = events.get(0);
    if (!fresh) {
      forRepeats.forget(event);
    }

    if (late || !fresh) {
      event.flag(Flags.OUT_OF_ORDER);
    }

    if (numbered) {
      event.set(Column.SEQUENCE, sequence);
    }

    arrival.describe(event);
    sink.events(origin, events);
  }

  private boolean advance(long sequence) {
    if (sequence > next) {
      addHole(next, sequence - 1);
    }

    next = sequence + 1;
    return true;
  }

  private boolean fill(long sequence) {
    Map.Entry<Long, Long> hole = holes.floorEntry(sequence);
    if (hole == null || hole.getValue() < sequence) {
      return false;
    }

    holes.remove(hole.getKey());
    addHole(hole.getKey(), sequence - 1);
    addHole(sequence + 1, hole.getValue());
    return true;
  }

  private void addHole(long first, long last) {
    if (first <= last) {
      holes.put(first, last);
    }

    if (holes.size() > MAX_HOLES) {
      holes.pollFirstEntry();
    }
  }

  private boolean isNew(long fingerprint) {
    if (recent.size() > RECENT) {
      recent.removeFirstLong();
    }

    return recent.add(fingerprint);
  }
}
