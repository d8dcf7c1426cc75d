package io.tapelake.fix;

import java.net.InetSocketAddress;
import java.time.Instant;
import javax.net.ssl.SSLException;
import org.apache.mina.core.buffer.IoBuffer;
import org.apache.mina.core.filterchain.IoFilterAdapter;
import org.apache.mina.core.session.IdleStatus;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.core.write.WriteRequest;
import org.jspecify.annotations.Nullable;
import quickfix.MessageUtils;
import quickfix.Session;
import quickfix.SessionID;
import quickfix.mina.SessionConnector;

/**
 * Stands between one socket, after TLS, and QuickFIX/J, which drops garbled bytes in silence and
 * has no limit on a message's size. It admits a Logon, gives every piece of input to the session's
 * inbox, and only then tells the engine.
 */
final class Connection extends IoFilterAdapter {
  private static final int MAX_LOGON_BYTES = 16 << 10;
  private static final int LOGON_SECONDS = 10;

  private final Sessions sessions;
  private final Framer framer = new Framer();
  private final MessageParser parser = new MessageParser();
  private final Message message = new Message();
  private @Nullable Session session;
  private volatile boolean refused;

  Connection(Sessions sessions) {
    this.sessions = sessions;
  }

  @Override
  public synchronized void sessionOpened(NextFilter next, IoSession socket) {
    // Only a connection that the feed has made itself has its session by now.
    this.session = boundSession(socket);
    if (session == null) {
      socket.getConfig().setIdleTime(IdleStatus.WRITER_IDLE, LOGON_SECONDS);
    }

    next.sessionOpened(socket);
  }

  @Override
  public synchronized void sessionIdle(NextFilter next, IoSession socket, IdleStatus status) {
    if (session == null && !refused) {
      refuse(socket, "no Logon came in " + LOGON_SECONDS + " s");
    }
  }

  @Override
  public synchronized void messageReceived(NextFilter next, IoSession socket, Object input) {
    if (refused || !(input instanceof IoBuffer buffer)) {
      return;
    }

    long now = now();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    framer.add(bytes);
    for (Framer.Piece piece = framer.next(); piece != null && !refused; piece = framer.next()) {
      receive(next, socket, piece, now);
    }

    if (session == null && !refused && framer.waiting() > MAX_LOGON_BYTES) {
      refuse(socket, "its first " + MAX_LOGON_BYTES + " bytes hold no Logon");
    }
  }

  @Override
  public synchronized void sessionClosed(NextFilter next, IoSession socket) {
    if (session != null && !refused) {
      byte[] rest = framer.rest().bytes();
      if (!isBlank(rest)) {
        // With no number it is kept at once, and cannot pass for the message that is to be resent.
        Arrival arrival =
            new Arrival(rest, now(), -1, false, true, "the connection ended inside it");
        sessions.keep(session.getSessionID(), arrival);
      }
    }

    next.sessionClosed(socket);
  }

  // Not synchronized: the engine's thread may come here while the reader waits for that thread.
  @Override
  public void exceptionCaught(NextFilter next, IoSession socket, Throwable cause) {
    if (cause instanceof SSLException && !refused) {
      Throwable root = cause;
      while (root.getCause() != null) {
        root = root.getCause();
      }

      refuse(socket, "TLS failed: " + root.getMessage());
    }

    next.exceptionCaught(socket, cause);
  }

  /** A write that Kafka has not backed, such as the answer to a Logout, must not go out. */
  @Override
  public void filterWrite(NextFilter next, IoSession socket, WriteRequest request) {
    if (sessions.hasFailed()) {
      socket.closeNow();
    } else {
      next.filterWrite(socket, request);
    }
  }

  private void receive(NextFilter next, IoSession socket, Framer.Piece piece, long now) {
    if (isBlank(piece.bytes())) {
      return;
    }

    Arrival arrival = read(piece, now);
    Header header = Header.of(message);
    Session own = session == null ? admit(socket, arrival, header) : session;
    if (own == null) {
      return;
    }

    SessionID id = own.getSessionID();
    if (!header.sender().equals(id.getTargetCompID())
        || !header.target().equals(id.getSenderCompID())) {
      arrival = arrival.refused("its comp ids are not those of the session");
    }

    if (arrival.garbled()) {
      sessions.say(id + " received garbled bytes");
    }

    String trouble = sessions.receive(id, arrival, header);
    if (trouble != null) {
      refuse(socket, trouble);
    } else if (piece.kind() == Framer.Kind.OVERSIZED) {
      refuse(socket, "a message is longer than " + MessageParser.MAX_BYTES + " bytes");
    } else if (piece.kind() == Framer.Kind.FRAMED
        && header.hasType()
        && (!arrival.garbled() || takesGarbled(own))) {
      next.messageReceived(socket, Envelopes.of(message, piece.bytes()));
    }

    // The engine may have reasons of its own to turn a Logon away.
    if (session == null && !own.equals(boundSession(socket))) {
      this.refused = true;
      socket.closeNow();
    }

    this.session = own;
  }

  private Arrival read(Framer.Piece piece, long now) {
    byte[] bytes = piece.bytes();
    message.clear();
    boolean starts = Syntax.isStart(bytes, 0, bytes.length);
    boolean whole =
        starts
            && parser.parse(bytes, 0, bytes.length, message) == MessageParser.Outcome.COMPLETE
            && parser.end() == bytes.length;
    boolean garbled = piece.kind() != Framer.Kind.FRAMED || !Envelopes.hasRightChecksum(bytes);
    String fault = null;
    if (piece.kind() == Framer.Kind.OVERSIZED) {
      fault = "it is longer than the limit of " + MessageParser.MAX_BYTES + " bytes";
    } else if (!whole) {
      fault =
          starts ? "it does not end with its checksum (tag 10)" : "it does not start with 8=FIX";
    }

    return new Arrival(bytes, now, Header.of(message).sequence(), whole, garbled, fault);
  }

  // Before the engine sees it: a Logon that it refuses can still move or reset the numbers.
  private @Nullable Session admit(IoSession socket, Arrival arrival, Header header) {
    if (!header.type().equals("A") || arrival.garbled() || !arrival.whole()) {
      refuse(socket, "its first message is not a readable Logon");
      return null;
    }

    SessionID claimed = MessageUtils.getReverseSessionID(Envelopes.of(message, arrival.bytes()));
    Session found = sessions.accepting(claimed);
    if (found == null) {
      refuse(socket, "the settings have no acceptor session " + claimed);
    } else if (socket.getRemoteAddress() instanceof InetSocketAddress remote
        && !found.isAllowedForSession(remote.getAddress())) {
      refuse(socket, "its address is not in AllowedRemoteAddresses of " + claimed);
    } else if (!sessions.hasRightCredentials(found.getSessionID(), message)) {
      refuse(socket, "its Username or Password is not that of " + claimed);
    } else if (found.hasResponder()) {
      refuse(socket, claimed + " is already connected");
    }

    return refused ? null : found;
  }

  private void refuse(IoSession socket, String cause) {
    this.refused = true;
    String peer =
        socket.getRemoteAddress() instanceof InetSocketAddress remote
            ? remote.getHostString()
            : "a peer";
    sessions.say("Closed the FIX connection with " + peer + ": " + cause);
    socket.closeNow();
  }

  // Without a dictionary the engine checks no checksum, and would not ask for a resend.
  private static boolean takesGarbled(Session session) {
    return session.isRejectGarbledMessage() || !session.isValidateChecksum();
  }

  private static @Nullable Session boundSession(IoSession socket) {
    return (Session) socket.getAttribute(SessionConnector.QF_SESSION);
  }

  // Some engines end each message with a new line.
  private static boolean isBlank(byte[] bytes) {
    for (byte character : bytes) {
      if (!Syntax.isLineEnd(character)) {
        return false;
      }
    }

    return true;
  }

  private static long now() {
    Instant now = Instant.now();
    return now.getEpochSecond() * Values.SECOND + now.getNano();
  }
}
