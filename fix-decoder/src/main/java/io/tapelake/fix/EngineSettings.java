package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.TapelakeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import quickfix.ConfigError;
import quickfix.SessionID;
import quickfix.SessionSettings;

/** A QuickFIX/J settings file, checked, and with a record keeper's defaults for what it omits. */
final class EngineSettings {
  static final String USERNAME = "Username";
  static final String PASSWORD = "Password";

  private static final int MAX_SESSIONS = 64;
  private static final List<String> DICTIONARIES =
      List.of("DataDictionary", "TransportDataDictionary", "AppDataDictionary");

  private final Path file;
  private final SessionSettings settings;
  private final List<SessionID> sessions = new ArrayList<>();

  EngineSettings(Path file) {
    this.file = file.toAbsolutePath();
    this.settings = parse();
    settings.sectionIterator().forEachRemaining(sessions::add);
    sessions.sort(Comparator.comparing(SessionID::toString));
    if (sessions.isEmpty() || sessions.size() > MAX_SESSIONS) {
      throw bad("it must have 1 to " + MAX_SESSIONS + " [SESSION] sections", null);
    }

    for (SessionID id : sessions) {
      check(id);
      complete(id);
    }
  }

  SessionSettings forEngine() {
    return settings;
  }

  List<SessionID> sessions() {
    return sessions;
  }

  boolean isAcceptor(SessionID id) {
    return "acceptor".equals(value(id, "ConnectionType"));
  }

  boolean isOn(SessionID id, String key) {
    return "Y".equals(value(id, key));
  }

  @Nullable String value(SessionID id, String key) {
    try {
      return settings.isSetting(id, key) ? settings.getString(id, key) : null;
    } catch (ConfigError e) {
      throw bad(key + " of " + id + " cannot be read", e);
    }
  }

  TapelakeException bad(String cause, @Nullable Throwable source) {
    String message = "Cannot use the FIX settings in " + file + ": " + cause + ".";
    return source == null ? new TapelakeException(message) : new TapelakeException(message, source);
  }

  private SessionSettings parse() {
    try {
      // Notepad's byte order mark would hide the first section.
      String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
      Properties variables = new Properties();
      variables.putAll(System.getenv());
      variables.putAll(System.getProperties());
      return new SessionSettings(new ByteArrayInputStream(text.getBytes(UTF_8)), variables);
    } catch (NoSuchFileException e) {
      throw bad("there is no such file", e);
    } catch (IOException e) {
      throw bad("it cannot be read", e);
    } catch (ConfigError | RuntimeException e) {
      throw bad("it is not a QuickFIX/J settings file", e);
    }
  }

  private void check(SessionID id) {
    if (id.getBeginString().isEmpty()
        || id.getSenderCompID().isEmpty()
        || id.getTargetCompID().isEmpty()) {
      throw bad("each session needs a BeginString, a SenderCompID and a TargetCompID", null);
    }

    require(
        isAcceptor(id) || "initiator".equals(value(id, "ConnectionType")),
        id,
        "needs ConnectionType=acceptor or initiator");
    for (String key :
        isAcceptor(id)
            ? List.of("SocketAcceptPort")
            : List.of("SocketConnectHost", "SocketConnectPort")) {
      require(value(id, key) != null, id, "needs " + key);
    }

    require(!isOn(id, "AcceptorTemplate"), id, "is a template; list each session by itself");
    require(
        !"N".equals(value(id, "ValidateSequenceNumbers")),
        id,
        "has ValidateSequenceNumbers=N, so nothing lost in a crash would be asked for again");
    // Without one, the engine would use the key that comes in its own jar.
    require(
        !isAcceptor(id) || !isOn(id, "SocketUseSSL") || value(id, "SocketKeyStore") != null,
        id,
        "needs SocketKeyStore for TLS");
    // The engine checks no host name, so the JVM's own authorities would vouch for any stranger.
    boolean checksPeer = !isAcceptor(id) || isOn(id, "NeedClientAuth");
    require(
        !checksPeer || !isOn(id, "SocketUseSSL") || value(id, "SocketTrustStore") != null,
        id,
        "needs SocketTrustStore, with the counterparty's certificate");
    for (String key : List.of(USERNAME, PASSWORD)) {
      String value = value(id, key);
      require(
          value == null || (value.matches("[ -~]+") && !value.contains("${")),
          id,
          "has a " + key + " that is not printable ASCII, or names a variable that is not set");
    }
  }

  private void complete(SessionID id) {
    setDefault(id, "SocketAcceptAddress", "127.0.0.1");
    setDefault(id, "FileStorePath", file.getFileName() + ".store");
    setDefault(id, "FileStoreSync", "Y");
    setDefault(id, "HeartBtInt", "30");
    // A backlog makes messages late, and a late message is still a record.
    setDefault(id, "CheckLatency", "N");
    // The engine's network library predates TLS 1.3.
    setDefault(id, "EnabledProtocols", "TLSv1.2");
    if (value(id, "StartTime") == null) {
      setDefault(id, "NonStopSession", "Y");
    }

    boolean namesDictionary = false;
    for (String key : DICTIONARIES) {
      Path dictionary = path(id, key);
      namesDictionary |= dictionary != null;
      // Any other name may be that of a dictionary in the engine's jar.
      if (dictionary != null && Files.exists(dictionary)) {
        settings.setString(id, key, dictionary.toString());
      }
    }

    setDefault(id, "UseDataDictionary", namesDictionary ? "Y" : "N");
    for (String key :
        List.of("FileStorePath", "FileLogPath", "SocketKeyStore", "SocketTrustStore")) {
      Path path = path(id, key);
      if (path != null) {
        // The engine would go on with an empty store of keys.
        require(
            key.startsWith("File") || Files.isRegularFile(path), id, "has no file at its " + key);
        settings.setString(id, key, path.toString());
      }
    }
  }

  private @Nullable Path path(SessionID id, String key) {
    String name = value(id, key);
    return name == null ? null : file.resolveSibling(name);
  }

  private void setDefault(SessionID id, String key, String value) {
    if (!settings.isSetting(id, key)) {
      settings.setString(id, key, value);
    }
  }

  private void require(boolean condition, SessionID id, String otherwise) {
    if (!condition) {
      throw bad("session " + id + " " + otherwise, null);
    }
  }
}
