package io.tapelake.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import quickfix.ApplicationAdapter;
import quickfix.ConfigError;
import quickfix.DefaultMessageFactory;
import quickfix.FieldNotFound;
import quickfix.FileStoreFactory;
import quickfix.Message;
import quickfix.RuntimeError;
import quickfix.SLF4JLogFactory;
import quickfix.Session;
import quickfix.SessionID;
import quickfix.SessionSettings;
import quickfix.SocketAcceptor;
import quickfix.field.MsgSeqNum;
import quickfix.field.MsgType;
import quickfix.field.OrderID;
import quickfix.field.SendingTime;
import quickfix.field.TestReqID;

/** A QuickFIX/J acceptor that sends the drop copy, and resends it on request. */
final class FixOutlet implements Outlet {
  static final String SETTINGS_FILE = "drop-copy.cfg";

  private static final SessionID ID =
      new SessionID("FIX.4.4", Simulation.FIX_SENDER, Simulation.FIX_TARGET);
  private static final String ORDER_ID = "37=";
  private static final String TRANSACT_TIME = "|60=";
  private static final String END_OF_DAY = "end-of-day";

  private final MessageLog log;
  private final Path settingsFile;
  private final SocketAcceptor acceptor;
  private final Session session;

  /** The FIX sequence number of each report. */
  private final List<Integer> numbers = Collections.synchronizedList(new ArrayList<>());

  private volatile boolean drained;

  /** Writes the listener's QuickFIX/J settings to the folder. */
  FixOutlet(MessageLog log, int port, Path spool, Path folder) throws IOException {
    this.log = log;
    this.settingsFile = folder.resolve(SETTINGS_FILE).toAbsolutePath();
    SessionSettings settings = new SessionSettings();
    Map.of(
            "ConnectionType",
            "acceptor",
            "SocketAcceptAddress",
            "127.0.0.1",
            "SocketAcceptPort",
            Integer.toString(port),
            "NonStopSession",
            "Y",
            "UseDataDictionary",
            "N",
            "FileStorePath",
            spool.toString())
        .forEach((key, value) -> settings.setString(ID, key, value));
    try {
      this.acceptor =
          new SocketAcceptor(
              new Reports(),
              new FileStoreFactory(settings),
              settings,
              new SLF4JLogFactory(settings),
              new DefaultMessageFactory());
      acceptor.start();
    } catch (ConfigError | RuntimeError e) {
      throw new IOException(e.getMessage(), e);
    }

    this.session = acceptor.getManagedSessions().get(0);
    InetSocketAddress bound =
        (InetSocketAddress) acceptor.getEndpoints().iterator().next().getLocalAddress();
    // Each run numbers its messages from 1, so the listener needs a fresh store.
    Files.writeString(
        settingsFile,
        """
        [SESSION]
        ConnectionType=initiator
        BeginString=FIX.4.4
        SenderCompID=%s
        TargetCompID=%s
        SocketConnectHost=127.0.0.1
        SocketConnectPort=%s
        ReconnectInterval=1
        FileStorePath=%s.store
        """
            .formatted(
                Simulation.FIX_TARGET,
                Simulation.FIX_SENDER,
                bound.getPort(),
                spool.getFileName()));
    Outlet.spawn("fix", this::send);
  }

  @Override
  public boolean isHeard() {
    return session.isLoggedOn();
  }

  @Override
  public boolean isDrained() {
    return drained;
  }

  @Override
  public List<String> settings() {
    return List.of("type=fix", "settings=" + settingsFile.toString().replace("\\", "\\\\"));
  }

  @Override
  public void close() {
    this.drained = true;
    acceptor.stop(true);
  }

  private void send() {
    while (!drained) {
      if (numbers.size() < log.count()) {
        Message report = new Message();
        report.getHeader().setString(MsgType.FIELD, MsgType.EXECUTION_REPORT);
        session.send(report);
      } else if (log.endsBefore(numbers.size() + 1L) && session.isLoggedOn()) {
        // A test request is answered only once all before it has been taken.
        session.generateTestRequest(END_OF_DAY);
        LockSupport.parkNanos(500 * Clock.MILLI);
      } else {
        LockSupport.parkNanos(IDLE_NANOS);
      }
    }
  }

  private final class Reports extends ApplicationAdapter {
    @Override
    public void fromAdmin(Message message, SessionID id) {
      if (message.getOptionalString(TestReqID.FIELD).orElse("").equals(END_OF_DAY)) {
        drained = true;
      }
    }

    /**
     * Fills in a report, for a resend too. Its fields go as the value of the first, because
     * QuickFIX/J would reorder them, and without a dictionary would lose the repeating groups.
     */
    @Override
    public void toApp(Message message, SessionID id) {
      try {
        int number = message.getHeader().getInt(MsgSeqNum.FIELD);
        if (numbers.isEmpty() || number > numbers.get(numbers.size() - 1)) {
          numbers.add(number);
        }

        String fields =
            StandardCharsets.US_ASCII
                .decode(log.read(Collections.binarySearch(numbers, number) + 1L))
                .toString();
        List<Integer> tags = new ArrayList<>();
        message.iterator().forEachRemaining(field -> tags.add(field.getTag()));
        tags.forEach(message::removeField);
        String body = fields.substring(ORDER_ID.length(), fields.length() - 1);
        message.setString(OrderID.FIELD, body.replace('|', Wires.SOH));
        // The real time would be hours from the simulated one, which a reader takes for a fault.
        message
            .getHeader()
            .setString(
                SendingTime.FIELD,
                body.substring(body.lastIndexOf(TRANSACT_TIME) + TRANSACT_TIME.length()));
      } catch (FieldNotFound e) {
        throw new IllegalStateException(e);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
