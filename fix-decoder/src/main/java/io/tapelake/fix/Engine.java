package io.tapelake.fix;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.mina.core.filterchain.IoFilterAdapter;
import org.apache.mina.core.service.IoAcceptor;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.core.write.WriteRequest;
import quickfix.ConfigError;
import quickfix.SessionID;
import quickfix.SocketAcceptor;
import quickfix.SocketInitiator;
import quickfix.mina.SessionConnector;
import quickfix.mina.message.FIXProtocolCodecFactory;

/** QuickFIX/J's sockets and threads for one run of a feed. */
final class Engine {
  // With messages of the largest size, this many still fit an inbox.
  private static final int QUEUED_MESSAGES = 128;

  private final EngineSettings settings;
  private final Sessions sessions;
  private final List<SessionConnector> connectors = new ArrayList<>();

  Engine(EngineSettings settings, Sessions sessions) {
    this.settings = settings;
    this.sessions = sessions;
  }

  /** Returns words that say what it listens on and connects to. */
  String start() {
    List<String> parts = new ArrayList<>();
    try {
      if (settings.sessions().stream().anyMatch(settings::isAcceptor)) {
        SocketAcceptor acceptor =
            new SocketAcceptor(sessions::create, settings.forEngine(), QUEUED_MESSAGES);
        launch(acceptor);
        for (IoAcceptor endpoint : acceptor.getEndpoints()) {
          parts.add("accepts FIX on " + text(endpoint.getLocalAddress()));
        }
      }

      List<SessionID> initiators =
          settings.sessions().stream().filter(id -> !settings.isAcceptor(id)).toList();
      if (!initiators.isEmpty()) {
        launch(new SocketInitiator(sessions::create, settings.forEngine(), QUEUED_MESSAGES));
      }

      for (SessionID id : initiators) {
        String host = settings.value(id, "SocketConnectHost");
        parts.add("connects to FIX at " + host + ":" + settings.value(id, "SocketConnectPort"));
      }
    } catch (ConfigError | RuntimeException e) {
      throw settings.bad(cause(e), e);
    }

    return String.join(" and ", parts);
  }

  /** Logs out, unless Kafka has failed: a Logout would tell the counterparty that all is well. */
  void stop() {
    for (SessionConnector connector : connectors) {
      connector.stop(sessions.hasFailed());
    }
  }

  private void launch(SessionConnector connector) throws ConfigError {
    connector.setIoFilterChainBuilder(
        chain -> {
          chain.addBefore(FIXProtocolCodecFactory.FILTER_NAME, "input", new Connection(sessions));
          chain.addLast("output", new OneWriter());
        });
    try {
      connector.start();
    } catch (ConfigError | RuntimeException e) {
      try {
        connector.stop(true);
      } catch (RuntimeException whileStopping) {
        // It frees everything, and then trips over the thread that it never started.
        e.addSuppressed(whileStopping);
      }

      throw e;
    }

    connectors.add(connector);
  }

  private static String text(SocketAddress address) {
    return address instanceof InetSocketAddress socket
        ? socket.getAddress().getHostAddress() + ":" + socket.getPort()
        : String.valueOf(address);
  }

  private static String cause(Throwable failure) {
    List<String> messages = new ArrayList<>();
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = cause.getMessage();
      boolean quotesCause = cause.getCause() != null && cause.getCause().toString().equals(message);
      if (message != null && !quotesCause) {
        messages.add(message.lines().findFirst().orElse("").strip());
      }
    }

    return messages.isEmpty() ? failure.toString() : String.join(": ", messages);
  }

  /** MINA's encoder can lose a message when two threads write to one socket at once. */
  private static final class OneWriter extends IoFilterAdapter {
    @Override
    public synchronized void filterWrite(NextFilter next, IoSession socket, WriteRequest request) {
      next.filterWrite(socket, request);
    }
  }
}
