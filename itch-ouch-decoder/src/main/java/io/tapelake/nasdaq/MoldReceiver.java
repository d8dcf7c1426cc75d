package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.Origin;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a live MoldUDP64 feed does with its packets and its holes. It owns no socket. */
final class MoldReceiver implements AutoCloseable {
  // Requests of one retry. A server may have lost only the start of a hole.
  private static final int PROBES = 16;
  private static final int MAX_REQUESTED = MoldPacket.END_OF_SESSION - 1;
  private static final int MAX_SESSIONS = 16;

  /**
   * The settings.
   *
   * @param waitNanos how long a hole is given before each retry, or before it is a gap
   */
  record Rules(
      String venue, @Nullable String channel, long waitNanos, int attempts, long bufferBytes) {}

  private final Rules rules;
  private final Gateway gateway;
  private final @Nullable Consumer<ByteBuffer> requests;
  private final Allowance allowance;
  private final Map<String, Session> sessions = new LinkedHashMap<>(16, 0.75f, true);
  private @Nullable LiveSink strays;
  private @Nullable LocalDate strayDay;

  private static final class Session {
    final byte[] name;
    final LiveSink sink;
    final Sequencer sequencer;
    long heardNanos;
    boolean ended;

    // The hole as it was last seen, and what has been done about it.
    long holeStart;
    long holeEnd;
    long deadline;
    int attempts;

    Session(byte[] name, LiveSink sink, Sequencer sequencer) {
      this.name = name;
      this.sink = sink;
      this.sequencer = sequencer;
    }
  }

  MoldReceiver(Rules rules, Gateway gateway, @Nullable Consumer<ByteBuffer> requests) {
    this.rules = rules;
    this.gateway = gateway;
    this.requests = requests;
    this.allowance = new Allowance(rules.bufferBytes());
  }

  void accept(Slice datagram, Arrival arrival) {
    MoldPacket packet = MoldPacket.of(datagram);
    if (packet == null || !packet.isNumbered()) {
      stray(datagram, "it has no MoldUDP64 header with a sequence number", arrival);
      return;
    }

    if (!packet.isIntact()) {
      stray(datagram, packet.fault(), arrival);
      if (!packet.hasItch()) {
        return;
      }
    }

    Session session = session(packet, datagram, arrival);
    session.heardNanos = arrival.nanos();
    session.sequencer.accept(packet, arrival);
    if (packet.endsSession() && !session.ended) {
      session.ended = true;
      gateway.say("Session " + packet.session() + " has ended.");
    }

    if (requests != null) {
      session.sequencer.shed();
    }

    while (allowance.isExceeded() && session.sequencer.hasHole()) {
      giveUp(session);
    }
  }

  /** Asks for what is missing, and gives up what has been waited for long enough. */
  void recover(long now) {
    for (Session session : sessions.values()) {
      Sequencer sequencer = session.sequencer;
      while (sequencer.hasHole() && isHopeless(session, now)) {
        giveUp(session);
      }
    }
  }

  void commit() {
    sessions.values().forEach(session -> session.sink.commit());
    if (strays != null) {
      strays.commit();
    }
  }

  /** Commits. What lies behind a hole is a gap too, if the next run can ask for it. */
  void stop() {
    for (Session session : sessions.values()) {
      if (requests == null) {
        giveUpAll(session);
      } else {
        session.sequencer.recordRest();
      }
    }

    commit();
  }

  @Override
  public void close() {
    sessions.values().forEach(session -> session.sink.close());
    if (strays != null) {
      strays.close();
    }
  }

  private boolean isHopeless(Session session, long now) {
    long start = session.sequencer.next();
    long end = session.sequencer.holeEnd();
    if (start != session.holeStart || end < session.holeEnd) {
      session.attempts = 0;
    } else if (now - session.deadline < 0) {
      return false;
    } else if (requests == null || session.attempts == rules.attempts()) {
      return true;
    }

    session.holeStart = start;
    session.holeEnd = end;
    session.deadline = now + rules.waitNanos();
    if (requests != null) {
      long parts = session.attempts++ == 0 ? 1 : Math.min(end - start, PROBES);
      for (long part = 0; part < parts; part++) {
        long first = part == 0 ? start : start + (end - 1 - start) * part / (parts - 1);
        ByteBuffer request = ByteBuffer.allocate(MoldPacket.HEADER).put(session.name);
        requests.accept(
            request.putLong(first).putShort((short) Math.min(end - first, MAX_REQUESTED)).flip());
      }
    }

    return false;
  }

  private void giveUp(Session session) {
    Sequencer sequencer = session.sequencer;
    gateway.say(
        "Messages "
            + sequencer.next()
            + " to "
            + (sequencer.holeEnd() - 1)
            + " of "
            + sequencer.session().channel().name()
            + " did not arrive, and are recorded as a gap.");
    sequencer.giveUp();
  }

  private void giveUpAll(Session session) {
    while (session.sequencer.hasHole()) {
      giveUp(session);
    }
  }

  private Session session(MoldPacket packet, Slice datagram, Arrival arrival) {
    String name = packet.session();
    LocalDate today = arrival.date();
    Session known = sessions.get(name);
    if (known != null
        && !SessionDays.startsAgain(
            known.sequencer, today, packet, arrival.nanos() - known.heardNanos)) {
      return known;
    }

    for (Iterator<Session> all = sessions.values().iterator(); all.hasNext(); ) {
      Session old = all.next();
      if (sessions.size() == MAX_SESSIONS || !old.sequencer.session().date().equals(today)) {
        giveUpAll(old);
        old.sink.commit();
        all.remove();
        old.sink.close();
      }
    }

    LiveSink sink = gateway.open();
    try {
      ItchSession itch =
          SessionDays.resume(
              date -> new ItchSession(new VenueDay(rules.venue(), date), rules.channel(), name),
              today,
              packet.sequence(),
              sink,
              gateway);
      byte[] padded = datagram.copy(0, MoldPacket.SESSION_BYTES);
      Session session = new Session(padded, sink, new Sequencer(itch, allowance, sink));
      sessions.put(name, session);
      return session;
    } catch (RuntimeException e) {
      sink.close();
      throw e;
    }
  }

  private void stray(Slice datagram, String cause, Arrival arrival) {
    LocalDate today = arrival.date();
    if (strays != null && !today.equals(strayDay)) {
      strays.commit();
      strays.close();
      strays = null;
    }

    if (strays == null) {
      strays = gateway.open();
      strayDay = today;
    }

    String name =
        Objects.requireNonNullElse(rules.channel(), rules.venue() + ".itch") + ".stray-packets";
    Channel channel = new Channel(name + "/" + today, name, today, Channel.Identity.CONTENT);
    strays.unreadable(
        new Origin(channel).next(channel, Origin.UNKNOWN, Origin.UNKNOWN, datagram.fingerprint()),
        arrival.cannotRead("a datagram", cause),
        datagram.copy());
  }
}
