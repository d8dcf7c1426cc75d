package io.tapelake.ingest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import org.apache.mina.core.filterchain.IoFilterAdapter;
import org.apache.mina.core.session.IoSession;
import org.apache.mina.core.write.WriteRequest;
import quickfix.ApplicationAdapter;
import quickfix.ConfigError;
import quickfix.DefaultMessageFactory;
import quickfix.MemoryStore;
import quickfix.Message;
import quickfix.SLF4JLogFactory;
import quickfix.Session;
import quickfix.SessionSettings;
import quickfix.SocketInitiator;

/**
 * A QuickFIX/J broker that reports on many orders at once, connected or not. Its fills leave out
 * the order's terms, and its replaces change both ids, so a row is right only if its chain is.
 */
final class FixCounterparty implements AutoCloseable {
  private static final int OPEN_ORDERS = 200;

  private final Random random = new Random(3);
  private final Order[] open = new Order[OPEN_ORDERS];
  private final SocketInitiator initiator;
  private final Session session;
  private int orders;
  private int reports;

  FixCounterparty(int port) throws ConfigError, IOException {
    MemoryStore store = new SharedStore();
    String settings =
        """
        [SESSION]
        ConnectionType=initiator
        BeginString=FIX.4.4
        SenderCompID=BROKER
        TargetCompID=FIRM
        NonStopSession=Y
        HeartBtInt=30
        ReconnectInterval=1
        UseDataDictionary=N
        SocketConnectHost=127.0.0.1
        SocketConnectPort=%d
        """;
    SessionSettings parsed = new SessionSettings(settings.formatted(port).lines().toList());
    this.initiator =
        new SocketInitiator(
            new ApplicationAdapter(),
            unused -> store,
            parsed,
            new SLF4JLogFactory(parsed),
            new DefaultMessageFactory());
    initiator.setIoFilterChainBuilder(chain -> chain.addLast("output", new OneWriter()));
    initiator.start();
    this.session = initiator.getManagedSessions().get(0);
  }

  boolean isLoggedOn() {
    return session.isLoggedOn();
  }

  int nextSequence() {
    return session.getExpectedSenderNum();
  }

  int orders() {
    return orders;
  }

  /** Sends reports until it has sent this many in all. */
  void reportUpTo(int total) {
    while (reports < total) {
      session.send(nextReport());
    }
  }

  /** Every message as it was first made, in sequence. */
  List<String> originals() throws IOException {
    List<String> messages = new ArrayList<>();
    session.getStore().get(1, nextSequence() - 1, messages);
    return messages;
  }

  @Override
  public void close() {
    initiator.stop(true);
  }

  private Message nextReport() {
    Message report = new Message();
    report.getHeader().setString(35, "8");
    report.setString(17, "E" + ++reports);
    int slot = random.nextInt(OPEN_ORDERS);
    Order order = open[slot];
    int roll = random.nextInt(20);
    if (order == null) {
      order = new Order(++orders);
      open[slot] = order;
      state(report, "0", "0");
      terms(report);
      report.setString(55, "SYM" + order.number % 17);
      report.setInt(54, 1 + order.number % 2);
      report.setString(1, "ACCOUNT" + order.number % 5);
    } else if (roll < 8) {
      report.setString(41, order.clientId());
      order.replaces++;
      state(report, "5", "1");
      terms(report);
    } else if (roll < 19) {
      state(report, "F", "1");
      report.setInt(32, 1);
      report.setString(31, "10.5");
      report.setInt(14, ++order.filled);
    } else {
      state(report, "4", "4");
      open[slot] = null;
    }

    report.setString(11, order.clientId());
    report.setString(37, "V" + order.number + "." + order.replaces);
    report.setString(58, "order " + order.number);
    return report;
  }

  private void terms(Message report) {
    report.setString(40, "2");
    report.setInt(38, 1000 + random.nextInt(1000));
    report.setString(44, "10." + random.nextInt(100));
  }

  private static void state(Message report, String execType, String status) {
    report.setString(150, execType);
    report.setString(39, status);
  }

  /** The engine reads it for a resend while the test's thread is adding to it. */
  private static final class SharedStore extends MemoryStore {
    SharedStore() throws IOException {}

    @Override
    public synchronized boolean set(int sequence, String message) throws IOException {
      return super.set(sequence, message);
    }

    @Override
    public synchronized void get(int first, int last, Collection<String> messages)
        throws IOException {
      super.get(first, last, messages);
    }
  }

  /** MINA's encoder can lose a message when two threads write to one socket at once. */
  private static final class OneWriter extends IoFilterAdapter {
    @Override
    public synchronized void filterWrite(NextFilter next, IoSession socket, WriteRequest request) {
      next.filterWrite(socket, request);
    }
  }

  private static final class Order {
    final int number;
    int replaces;
    int filled;

    Order(int number) {
      this.number = number;
    }

    String clientId() {
      return "C" + number + "." + replaces;
    }
  }
}
