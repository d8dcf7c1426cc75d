package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.live.Gateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quickfix.ApplicationAdapter;
import quickfix.ConfigError;
import quickfix.DefaultMessageFactory;
import quickfix.DefaultSessionFactory;
import quickfix.FieldNotFound;
import quickfix.FileLogFactory;
import quickfix.FileStore;
import quickfix.FileStoreFactory;
import quickfix.Log;
import quickfix.Session;
import quickfix.SessionID;
import quickfix.SessionSettings;
import quickfix.field.GapFillFlag;
import quickfix.field.MsgType;
import quickfix.field.NewSeqNo;
import quickfix.field.Password;
import quickfix.field.TestReqID;
import quickfix.field.Username;

/** The sessions of one run of a feed, and what QuickFIX/J asks of an application. Thread-safe. */
final class Sessions extends ApplicationAdapter {
  private static final int MAX_SENTENCE_LENGTH = 400;

  private final EngineSettings settings;
  private final Recorder recorder;
  private final Gateway gateway;
  private final Map<SessionID, Session> sessions = new ConcurrentHashMap<>();
  private final Map<SessionID, SessionStore> stores = new ConcurrentHashMap<>();
  private final Map<SessionID, SessionLog> logs = new ConcurrentHashMap<>();
  private String lastSaid = "";

  Sessions(EngineSettings settings, Recorder recorder, Gateway gateway) {
    this.settings = settings;
    this.recorder = recorder;
    this.gateway = gateway;
  }

  Session create(SessionID id, SessionSettings all) throws ConfigError {
    if (Session.doesSessionExist(id)) {
      throw new ConfigError("another feed has the session " + id);
    }

    Log file =
        settings.value(id, FileLogFactory.SETTING_FILE_LOG_PATH) == null
            ? null
            : new FileLogFactory(all).create(id);
    SessionLog log = new SessionLog(error -> say(id + ": " + error), file);
    logs.put(id, log);
    SessionStore store;
    try {
      store = new SessionStore(id, (FileStore) new FileStoreFactory(all).create(id), recorder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    stores.put(id, store);
    Session session =
        new DefaultSessionFactory(this, unused -> store, unused -> log, new DefaultMessageFactory())
            .create(id, all);
    sessions.put(id, session);
    return session;
  }

  /** The acceptor session that a Logon is for, found as the engine finds it. */
  @Nullable Session accepting(SessionID claimed) {
    SessionID plain =
        new SessionID(
            claimed.getBeginString(), claimed.getSenderCompID(), claimed.getTargetCompID());
    Session session = sessions.get(sessions.containsKey(claimed) ? claimed : plain);
    return session != null && settings.isAcceptor(session.getSessionID()) ? session : null;
  }

  boolean hasRightCredentials(SessionID id, Message logon) {
    boolean username = matches(logon, Username.FIELD, settings.value(id, EngineSettings.USERNAME));
    boolean password = matches(logon, Password.FIELD, settings.value(id, EngineSettings.PASSWORD));
    return username && password;
  }

  /** Returns why the connection should be closed, or null. */
  @Nullable String receive(SessionID id, Arrival arrival, Header header) {
    Objects.requireNonNull(logs.get(id)).received(arrival.bytes());
    return inbox(id).add(arrival, header);
  }

  /** Records bytes that have no place in the sequence. */
  void keep(SessionID id, Arrival arrival) {
    recorder.record(id, arrival);
  }

  boolean hasFailed() {
    return recorder.hasEnded();
  }

  /** Tells the operator, on one line, unless it has just been said. */
  synchronized void say(String text) {
    String line = text.lines().findFirst().orElse("").replaceAll("\\p{Cc}", "|");
    String sentence = line.substring(0, Math.min(line.length(), MAX_SENTENCE_LENGTH)) + ".";
    if (!sentence.equals(lastSaid)) {
      this.lastSaid = sentence;
      gateway.say(sentence);
    }
  }

  /** Ends the sessions, lets the recorder commit what is left, and closes the files. */
  void close() throws IOException {
    try {
      for (Session session : sessions.values()) {
        session.close();
      }

      stores.values().forEach(store -> store.inbox().abandon());
    } finally {
      try {
        recorder.finish();
      } finally {
        closeFiles();
      }
    }
  }

  @Override
  public void onLogon(SessionID id) {
    say(id + " has logged on");
  }

  @Override
  public void onLogout(SessionID id) {
    say(id + " has logged out or lost its connection");
  }

  @Override
  public void toAdmin(quickfix.Message message, SessionID id) {
    String type = message.getHeader().getOptionalString(MsgType.FIELD).orElse("");
    // A counterparty takes each of these as proof that all it sent before has been received.
    if (type.equals(MsgType.LOGON)
        || type.equals(MsgType.LOGOUT)
        || (type.equals(MsgType.HEARTBEAT) && message.isSetField(TestReqID.FIELD))) {
      recorder.flush();
    }

    if (type.equals(MsgType.LOGON) && !settings.isAcceptor(id)) {
      set(message, Username.FIELD, settings.value(id, EngineSettings.USERNAME));
      set(message, Password.FIELD, settings.value(id, EngineSettings.PASSWORD));
    }
  }

  @Override
  public void fromAdmin(quickfix.Message message, SessionID id) throws FieldNotFound {
    // A gap fill stands for upkeep. A bare reset skips messages of any kind.
    if (message.getHeader().getString(MsgType.FIELD).equals(MsgType.SEQUENCE_RESET)
        && !message.getOptionalString(GapFillFlag.FIELD).orElse("").equals("Y")
        && message.isSetField(NewSeqNo.FIELD)) {
      inbox(id).reportGapsBefore(message.getInt(NewSeqNo.FIELD));
    }
  }

  private Inbox inbox(SessionID id) {
    return Objects.requireNonNull(stores.get(id)).inbox();
  }

  private void closeFiles() throws IOException {
    for (SessionStore store : stores.values()) {
      store.closeFile();
    }

    for (SessionLog log : logs.values()) {
      log.closeFile();
    }
  }

  private static boolean matches(Message logon, int tag, @Nullable String wanted) {
    if (wanted == null) {
      return true;
    }

    int field = logon.find(tag);
    return field >= 0
        && MessageDigest.isEqual(
            Arrays.copyOfRange(logon.bytes(), logon.valueStart(field), logon.valueEnd(field)),
            wanted.getBytes(UTF_8));
  }

  private static void set(quickfix.Message message, int tag, @Nullable String value) {
    if (value != null) {
      message.setString(tag, value);
    }
  }
}
