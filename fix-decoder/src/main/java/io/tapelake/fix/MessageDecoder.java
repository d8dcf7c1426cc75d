package io.tapelake.fix;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each parsed message its channel, its identity and its one outcome. Not thread-safe. */
final class MessageDecoder {
  private static final Channel NO_SESSION =
      new Channel("fix.unreadable", "fix.unreadable", null, Channel.Identity.CONTENT);

  // Each event of a list or a many-sided trade holds the whole message.
  private static final int MAX_ENTRIES = 1000;
  private static final long MAX_TOTAL_RAW_BYTES = 32 << 20;

  private final Channels channels;
  private final MessageSink sink;
  private final Translator translator;
  private final Origin origin = new Origin(NO_SESSION);
  private final Fingerprints fingerprints = new Fingerprints();
  private final MessageParser parser = new MessageParser();
  private final Message inner = new Message();

  MessageDecoder(DecodeOptions options, Chains chains, MessageSink sink) {
    this.channels = new Channels(options);
    this.sink = sink;
    this.translator = new Translator(options, chains);
  }

  void message(Message message, Place place) {
    Header outer = Header.of(message);
    int data = outer.type().equals("n") ? message.find(Tags.XML_DATA) : -1;
    int from =
        data < 0
            ? -1
            : MessageParser.wrappedStart(
                message.bytes(), message.valueStart(data), message.valueEnd(data));
    if (from < 0) {
      decode(message, outer, message, outer, place);
    } else if (Syntax.isStart(message.bytes(), from, message.valueEnd(data))
        && parser.parse(message.bytes(), from, message.valueEnd(data), inner)
            == MessageParser.Outcome.COMPLETE) {
      Header header = Header.of(inner);
      decode(message, outer, inner, outer.resent() ? header.asResent() : header, place);
    } else {
      unreadable(message, place, "the message wrapped in its tag 213 is not whole", message.raw());
    }
  }

  /** Reports bytes that are no whole message, with such fields as could be read from them. */
  void unreadable(Message fields, Place place, String cause, byte[] bytes) {
    byte[] raw = describeBroken(fields, place, bytes);
    sink.unreadable(origin, place.cannotRead(cause), raw);
  }

  void cutShort(Message fields, Place place, String cause, byte[] bytes) {
    byte[] raw = describeBroken(fields, place, bytes);
    sink.cutShort(origin, place.cannotRead(cause), raw);
  }

  /**
   * Keeps a whole message as a dead letter of a channel of the caller's choice. It has the
   * message's fingerprint, so its copy in a log adds nothing.
   */
  void refuse(Message message, Channel channel, String cause) {
    origin.next(channel, Header.of(message).sequence(), Origin.UNKNOWN, fingerprints.of(message));
    refuse(message, Place.LIVE, cause);
  }

  /** The same for bytes that are no whole message. */
  void refuse(byte[] bytes, long sequence, Channel channel, String cause) {
    byte[] raw = Secrets.maskWithin(bytes);
    origin.next(channel, sequence, Origin.UNKNOWN, Fingerprints.of(raw));
    sink.unreadable(origin, Place.LIVE.cannotRead(cause), raw);
  }

  private void refuse(Message message, Place place, String cause) {
    sink.unreadable(origin, place.cannotRead(cause), message.raw());
  }

  private byte[] describeBroken(Message fields, Place place, byte[] bytes) {
    Header header = Header.of(fields);
    boolean anonymous =
        header.sender().equals(Header.NOBODY) || header.target().equals(Header.NOBODY);
    Channel channel = anonymous ? NO_SESSION : channel(header, day(fields, header));
    byte[] raw = Secrets.maskWithin(bytes);
    origin.next(channel, header.sequence(), place.position(), Fingerprints.of(raw));
    return raw;
  }

  private void decode(Message message, Header outer, Message body, Header header, Place place) {
    LocalDate day = day(body, header);
    long fingerprint = fingerprints.of(message);
    origin.next(channel(outer, day), outer.sequence(), place.position(), fingerprint);
    if (outer.hasOversizedCompId() || header.hasOversizedCompId()) {
      refuse(message, place, "a comp id has over " + Header.MAX_COMP_ID_LENGTH + " characters");
      return;
    }

    if (!header.hasType()) {
      refuse(message, place, "it has no readable message type (tag 35)");
      return;
    }

    if (header.isSessionUpkeep()) {
      translator.noteSession(body, header);
      sink.skipped(origin, MessageSink.Skip.SESSION);
      return;
    }

    long entries = Entries.count(body, header.type());
    if (entries > MAX_ENTRIES || entries * message.size() > MAX_TOTAL_RAW_BYTES) {
      refuse(message, place, "its " + entries + " orders or sides are too many for one message");
      return;
    }

    List<Event> events = translator.translate(body, header, outer.sequence(), day, fingerprint);
    if (events.isEmpty()) {
      sink.skipped(origin, MessageSink.Skip.OTHER);
      return;
    }

    byte[] raw = message.raw();
    for (Event event : events) {
      event.set(Column.RAW, raw);
      message.lendFlags(event);
      body.lendFlags(event);
    }

    Event first = events.get(0);
    origin.content(fingerprints.contentKey(body, first, EventType.of(first)), header.resent());
    sink.events(origin, events);
  }

  private Channel channel(Header header, @Nullable LocalDate day) {
    if (header.hasOversizedCompId()) {
      return NO_SESSION;
    }

    return channel(header.sender(), header.target(), day);
  }

  Channel channel(String sender, String target, @Nullable LocalDate day) {
    return channels.of(sender, target, day);
  }

  /** The UTC day on which the message was first sent, which is where its original is remembered. */
  static @Nullable LocalDate day(Message message, Header header) {
    long time = header.sentNs();
    boolean unstated = header.resent() && message.find(Tags.ORIG_SENDING_TIME) < 0;
    if (unstated || time == Values.INVALID) {
      long transacted = Header.time(message, Tags.TRANSACT_TIME);
      if (transacted != Values.INVALID && (time == Values.INVALID || transacted < time)) {
        time = transacted;
      }
    }

    return time == Values.INVALID ? null : LocalDate.ofEpochDay(time / Values.DAY);
  }
}
