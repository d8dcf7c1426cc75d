package io.tapelake.fix;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import quickfix.SessionID;

/** Decodes what live sessions receive into a gateway, just as a log is decoded. Not thread-safe. */
final class LiveDecoder implements AutoCloseable {
  // Each day of each session costs the sink a producer and its fingerprints.
  private static final int MAX_OPEN_DAYS = 4;

  private final Gateway gateway;
  private final MessageDecoder decoder;
  private final MessageParser parser = new MessageParser();
  private final Message message = new Message();
  private final Map<SessionID, Channel> latestChannels = new HashMap<>();
  private final NavigableSet<LocalDate> openDays = new TreeSet<>();
  private LiveSink sink;
  private LocalDate newestDay = LocalDate.MIN;
  private long ingressNs;

  LiveDecoder(Gateway gateway, DecodeOptions options) {
    this.gateway = gateway;
    Chains chains = new Chains(this::scan, StoredOrders.Reach.ALL);
    this.decoder = new MessageDecoder(options, chains, new StampingSink());
    this.sink = gateway.open();
  }

  void decode(SessionID session, Arrival arrival) {
    byte[] bytes = arrival.bytes();
    message.clear();
    if (Syntax.isStart(bytes, 0, bytes.length)) {
      parser.parse(bytes, 0, bytes.length, message);
    }

    // Whatever comp ids the bytes claim, a counterparty writes only to its own channel.
    LocalDate today = LocalDate.ofEpochDay(arrival.ingressNs() / Values.DAY);
    LocalDate day =
        Objects.requireNonNullElse(MessageDecoder.day(message, Header.of(message)), today);
    Channel channel = decoder.channel(session.getTargetCompID(), session.getSenderCompID(), day);
    latestChannels.put(session, channel);
    this.ingressNs = arrival.ingressNs();
    if (arrival.fault() == null) {
      decoder.message(message, Place.LIVE);
    } else if (arrival.whole()) {
      decoder.refuse(message, channel, arrival.fault());
    } else {
      decoder.refuse(bytes, arrival.sequence(), channel, arrival.fault());
    }
  }

  /** The message that skipped these numbers must have been decoded. */
  void gap(SessionID session, long first, long last) {
    Channel channel = Objects.requireNonNull(latestChannels.get(session));
    sinkFor(channel).gap(channel, first, last);
  }

  void commit() {
    sink.commit();
    boolean dayHasChanged = openDays.size() > 1 && openDays.last().isAfter(newestDay);
    if (!openDays.isEmpty() && openDays.last().isAfter(newestDay)) {
      this.newestDay = openDays.last();
    }

    if (dayHasChanged || openDays.size() > MAX_OPEN_DAYS) {
      sink.close();
      openDays.clear();
      this.sink = gateway.open();
    }
  }

  @Override
  public void close() {
    sink.close();
  }

  private LiveSink sinkFor(Channel channel) {
    if (channel.day() != null) {
      openDays.add(channel.day());
    }

    return sink;
  }

  private void scan(String first, String second, Consumer<Event> rows) {
    for (Channel channel : latestChannels.values()) {
      if (channel.day() != null && openDays.contains(channel.day())) {
        sink.delivered(channel);
      }
    }

    gateway.replay(OrderHistory.selection(first, second), rows);
  }

  private final class StampingSink implements MessageSink {
    @Override
    public void events(Origin origin, List<Event> events) {
      events.forEach(event -> event.set(Column.INGRESS_NS, ingressNs));
      sinkFor(origin.channel()).events(origin, events);
    }

    @Override
    public void skipped(Origin origin, Skip kind) {
      sinkFor(origin.channel()).skipped(origin, kind);
    }

    @Override
    public void unreadable(Origin origin, String reason, byte[] raw) {
      sinkFor(origin.channel()).unreadable(origin, reason, raw);
    }

    @Override
    public void cutShort(Origin origin, String reason, byte[] raw) {
      sinkFor(origin.channel()).cutShort(origin, reason, raw);
    }

    @Override
    public void gap(Channel channel, long firstSequence, long lastSequence) {
      sinkFor(channel).gap(channel, firstSequence, lastSequence);
    }
  }
}
