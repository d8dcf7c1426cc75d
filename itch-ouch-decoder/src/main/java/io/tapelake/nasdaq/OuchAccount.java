package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One OUCH port's day, whichever connections and captures show it.
 *
 * <p>Events are recognised by their content, because a capture that starts mid-session has no
 * sequence numbers and must still match what a live feed stored. Numbered messages that give no
 * event go to the session's own channel, so that the two together show which numbers have arrived.
 */
final class OuchAccount {
  /** The key in {@code extra} of the session that a row's {@code sequence} belongs to. */
  static final String SESSION = "session";

  private final VenueDay day;
  private final Channel channel;
  private final Origin origin;
  private final OuchDecoder decoder;
  private List<OuchVersion> versions;
  private boolean proven;
  private @Nullable String foreign;

  /** Tells apart messages that are the same down to their time, as self-match cancels can be. */
  static final class Twins {
    private static final int MAX_AT_ONCE = 1 << 16;

    private final Map<Long, Integer> counts = new HashMap<>();
    private final Map<Long, Integer> numbered = new HashMap<>();
    private long time;

    /** A message that comes again under its own number is no twin of itself. */
    long fingerprint(Slice message, long sequence) {
      long now = message.length() > 8 ? message.u64(1) : time;
      if (now != time || Math.max(counts.size(), numbered.size()) == MAX_AT_ONCE) {
        counts.clear();
        numbered.clear();
        time = now;
      }

      long hash = message.fingerprint();
      int turn =
          sequence == Origin.UNKNOWN
              ? counts.merge(hash, 1, Integer::sum)
              : numbered.computeIfAbsent(
                  Origin.HASH.hashLongLongToLong(hash, sequence),
                  key -> counts.merge(hash, 1, Integer::sum));
      return Origin.HASH.hashLongLongToLong(hash, turn);
    }
  }

  OuchAccount(VenueDay day, String name, List<OuchVersion> versions) {
    this.day = day;
    this.channel = new Channel(name + "/" + day.date(), name, day.date(), Channel.Identity.CONTENT);
    this.origin = new Origin(channel);
    this.decoder = new OuchDecoder(day, name);
    this.versions = versions;
  }

  /** The default name. Each port is an account, and its address is all that every packet shows. */
  static String name(String venue, String server) {
    return venue + ".ouch." + server;
  }

  Channel channel() {
    return channel;
  }

  Channel channel(String session) {
    return new Channel(
        channel.source(), channel.name() + "." + session, day.date(), Channel.Identity.SEQUENCE);
  }

  /** Whether an order was entered, accepted or replaced in one of Nasdaq's layouts. */
  boolean isProven() {
    return proven;
  }

  /** Why the port is taken to speak another venue's dialect, or null. */
  @Nullable String foreign() {
    return foreign;
  }

  /**
   * Decodes the message of an S or U packet.
   *
   * @param session null if the message has no number
   */
  void accept(
      int packetType,
      Slice message,
      Twins twins,
      @Nullable String session,
      long sequence,
      Arrival arrival,
      MessageSink sink) {
    boolean outbound = packetType == Soup.SEQUENCED;
    long number = session == null ? Origin.UNKNOWN : sequence;
    long fingerprint = outbound ? twins.fingerprint(message, number) : message.fingerprint();
    OuchVersion version = version(packetType, message);
    Event event =
        version == null
            ? null
            : decoder.decode(new OuchMessage(version, packetType, message), fingerprint);
    origin.next(
        event == null && session != null ? channel(session) : channel,
        number,
        arrival.position(),
        event == null && session != null ? message.fingerprint() : fingerprint);
    if (version == null) {
      String cause =
          foreign != null ? foreign : OuchVersion.mismatch(versions, packetType, message);
      sink.unreadable(origin, arrival.cannotRead("an OUCH message", cause), message.copy());
    } else if (event == null) {
      sink.skipped(origin, MessageSink.Skip.OTHER);
    } else {
      arrival.describe(event.set(Column.RAW, message.copy()));
      if (session != null) {
        event.set(Column.SEQUENCE, sequence).extra(SESSION, session);
      }

      if (!outbound && event.has(Column.INGRESS_NS)) {
        event.set(Column.TS_NS, arrival.nanos());
      }

      sink.events(origin, List.of(event));
    }
  }

  /** Learns from a message that is already stored. */
  void recall(int packetType, Slice message, long sequence, Twins twins) {
    OuchVersion version = version(packetType, message);
    if (version != null) {
      long fingerprint = packetType == Soup.SEQUENCED ? twins.fingerprint(message, sequence) : 0;
      decoder.decode(new OuchMessage(version, packetType, message), fingerprint);
    }
  }

  // Other dialects share some short layouts with Nasdaq's, so only whole orders decide.
  private @Nullable OuchVersion version(int packetType, Slice message) {
    boolean decides = message.length() > 0 && "OAU".indexOf(message.u8(0)) >= 0;
    for (OuchVersion version : versions) {
      if (version.fits(packetType, message)) {
        if (decides && !proven) {
          versions = List.of(version);
          proven = true;
          foreign = null;
        }

        return foreign == null ? version : null;
      }
    }

    if (decides && !proven && foreign == null) {
      foreign = OuchVersion.mismatch(versions, packetType, message);
    }

    return null;
  }
}
