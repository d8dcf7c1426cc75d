package io.tapelake.deploy;

import io.tapelake.access.Gate;
import io.tapelake.access.Policy;
import io.tapelake.access.PolicyFile;
import io.tapelake.alerting.RedisMirror;
import io.tapelake.alerting.Rules;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.live.FeedSettings;
import io.tapelake.health.Limits;
import io.tapelake.jobs.live.LiveSettings;
import io.tapelake.tables.MappedColumn;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A home's settings as they were when read, with every value checked.
 *
 * <p>The first {@code up} chooses ports and secrets. Until then, asking how to reach a local server
 * fails, since a guess could reach the server of another home.
 */
public final class Settings {
  static final String LOOPBACK = "127.0.0.1";
  static final String CATALOG_CLIENT = "tapelake";
  static final String CATALOG_CLIENT_TRINO = "trino";

  private static final String TRUST_STORE = "SSLTrustStorePath";

  private final Home home;
  private final Values values;
  private final int shards;
  private final int archiveParallelism;
  private final Duration commitInterval;
  private final Duration retention;
  private final Duration startTimeout;
  private final LiveSettings live;
  private final List<MappedColumn> columns;
  private final Addresses addresses;

  Settings(Home home) {
    this.home = home;
    this.values = new Values(home.settingsFile(), home.secretsFile());
    this.shards = values.number(Key.SHARDS, 1, 1024);
    this.archiveParallelism = values.number(Key.PARALLELISM, 1, 1024);
    this.commitInterval = values.duration(Key.COMMIT_INTERVAL, "100ms");
    this.retention = values.duration(Key.RETENTION, "1h");
    this.startTimeout = values.duration(Key.START_TIMEOUT, "1s");
    this.live =
        new LiveSettings(
            "",
            values.duration(Key.LIVE_WAIT, "1ms"),
            values.duration(Key.LIVE_CHECKPOINTS, "100ms"),
            values.number(Key.LIVE_PARALLELISM, 1, 1024),
            redisUrl());
    this.columns = ColumnLines.read(values);
    if (!values.text(Key.TOPIC_PREFIX).matches("[A-Za-z0-9._-]{1,200}")) {
      throw values.bad(Key.TOPIC_PREFIX, "use up to 200 letters, digits, '.', '_' and '-'");
    }

    StoreSettings.check(values);
    if (!values.text(Key.PERSONAL).matches("true|false") || (isPersonal() && !has(Key.TRINO_URL))) {
      throw values.bad(Key.PERSONAL, "write false, or write true and set trino.url");
    }

    this.addresses = new Addresses(this, values);
    for (Service service : Service.values()) {
      heapMegabytes(service);
      addresses.check(service);
    }
  }

  public KafkaSettings kafka() {
    Map<String, String> client = values.under(Key.KAFKA_CLIENT);
    client.put("bootstrap.servers", address(Service.KAFKA));
    if (isLocal(Service.KAFKA)) {
      KafkaSignIn.client(this).forEach(client::putIfAbsent);
    }

    return new KafkaSettings(client, values.text(Key.TOPIC_PREFIX), shards);
  }

  public CatalogSettings catalog() {
    return catalog(CATALOG_CLIENT, Key.CLIENT_SECRET);
  }

  /** A JDBC URL that selects the schema {@code lake.surveillance}. */
  public String trinoUrl() {
    URI uri = URI.create(address(Service.TRINO));
    int usualPort = uri.getScheme().equals("https") ? 443 : 80;
    int port = uri.getPort() < 0 ? usualPort : uri.getPort();
    return "jdbc:trino://" + uri.getHost() + ":" + port + "/lake/surveillance";
  }

  /** The JDBC properties that go with {@link #trinoUrl}, as a copy that the caller may change. */
  public Properties trinoProperties() {
    Properties properties = new Properties();
    properties.setProperty("user", ownerName());
    properties.setProperty("source", "tapelake");
    if (isLocal(Service.TRINO)) {
      properties.setProperty("password", secret(Key.TRINO_OWNER_SECRET));
      properties.setProperty(TRUST_STORE, TrinoCertificate.publicFile(home).toString());
      properties.setProperty("sessionProperties", "lake.statistics_enabled:true");
    }

    if (isLocal(Service.TRINO) || values.text(Key.TRINO_URL).startsWith("https:")) {
      properties.setProperty("SSL", "true");
    }

    values.under(Key.TRINO_CLIENT).forEach(properties::setProperty);
    properties.computeIfPresent(
        TRUST_STORE, (key, file) -> home.path().resolve(file.toString()).toString());
    return properties;
  }

  /** The home's policy. Keep the result, and ask it for the current one at each use. */
  public PolicyFile policyFile() {
    return new PolicyFile(home.policyFile(), home.appliedPolicyFile(), reservedNames());
  }

  /** Signs people in, and gives the sessions of their queries. Keep it: it follows the policy. */
  public Gate gate() {
    return new TrinoGate(this);
  }

  /** How often the archive job commits to the tables. */
  public Duration commitInterval() {
    return commitInterval;
  }

  public int archiveParallelism() {
    return archiveParallelism;
  }

  /** The columns that lines map tags to, whether or not the tables have them yet. */
  public List<MappedColumn> columns() {
    return columns;
  }

  /** The live feeds, by name. Each type of feed checks its own keys. */
  public List<FeedSettings> feeds() {
    Set<String> names = new TreeSet<>();
    for (String key : values.under(Key.FEED).keySet()) {
      if (!key.matches("[A-Za-z0-9_-]{1,64}\\..+")) {
        throw values.bad(
            Key.FEED + key, "write feed.NAME.KEY, with letters, digits, '-' and '_' in NAME");
      }

      names.add(key.substring(0, key.indexOf('.')));
    }

    return names.stream()
        .map(
            name ->
                new FeedSettings(name, values.under(Key.FEED + name + "."), home.settingsFile()))
        .toList();
  }

  /** The thresholds of health. They are checked only here, so a bad one stops no recording. */
  public Limits limits() {
    return StatusLines.read(values, commitInterval, feeds());
  }

  /** Whether the home is a person's, and so has none of the services' credentials. */
  public boolean isPersonal() {
    return values.text(Key.PERSONAL).equals("true");
  }

  void requireOwners() {
    if (isPersonal()) {
      throw new TapelakeException(
          "Cannot do that in %s: it takes the services' credentials, and this is a person's home."
              .formatted(home));
    }
  }

  /** The user name of whoever holds this home. Locally, that of whoever started Trino. */
  String ownerName() {
    boolean isRecorded = isLocal(Service.TRINO) && Files.exists(home.ownerFile());
    return values
        .under(Key.TRINO_CLIENT)
        .getOrDefault("user", isRecorded ? Disk.read(home.ownerFile()) : systemUser());
  }

  /** The JVM gives "?" for a user id that has no name, as in many containers. */
  static String systemUser() {
    String user = System.getProperty("user.name", "?");
    return Policy.isName(user) ? user : "tapelake";
  }

  Set<String> reservedNames() {
    return Set.copyOf(List.of(ownerName(), TrinoGate.CONSOLE_USER));
  }

  Values values() {
    return values;
  }

  /** With the default thresholds. */
  LiveSettings live() {
    return live;
  }

  Duration retention() {
    return retention;
  }

  Duration startTimeout() {
    return startTimeout;
  }

  long heapMegabytes(Service service) {
    return values.megabytes(service.heap(), service == Service.TRINO ? 512 : 128);
  }

  Optional<String> trinoJavaHome() {
    return Optional.of(values.text(Key.TRINO_JAVA_HOME)).filter(text -> !text.isEmpty());
  }

  /** The properties that override those of the local Trino's Iceberg connector. */
  Map<String, String> trinoLake() {
    return values.under(Key.TRINO_LAKE);
  }

  CatalogSettings catalog(String clientId, Key secret) {
    requireOwners();
    Map<String, String> properties = new HashMap<>();
    if (isLocal(Service.CATALOG)) {
      URI uri = URI.create(address(Service.CATALOG));
      properties.putAll(
          CatalogSettings.ofEmbeddedServer(uri, clientId, secret(secret)).properties());
    }

    properties.putAll(new StoreSettings(values).client());
    properties.putAll(values.under(Key.CATALOG_CLIENT));
    return new CatalogSettings(properties);
  }

  boolean isLocal(Service service) {
    return !isPersonal() && !values.has(service.outsideKey());
  }

  boolean has(Key key) {
    return values.has(key.text());
  }

  /** Kafka's bootstrap servers, or another service's HTTP address. */
  String address(Service service) {
    return addresses.of(service);
  }

  int port(Key key) {
    return addresses.port(key);
  }

  String secret(Key key) {
    if (!has(key)) {
      throw notSetUp();
    }

    return values.text(key);
  }

  /** Changes when a value does, but not with comments or order. */
  String digest() {
    Map<String, String> read = values.under("");
    read.keySet().removeIf(Key::isForCommands);
    return sha256(read + Rules.in(home.rulesFile()).text());
  }

  static String sha256(String text) {
    try {
      byte[] all = text.getBytes(StandardCharsets.UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(all));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  TapelakeException bad(Key key, String cause) {
    return values.bad(key, cause);
  }

  private @Nullable String redisUrl() {
    String url = values.text(Key.LIVE_REDIS);
    if (!url.isEmpty() && !RedisMirror.isAddress(url)) {
      throw new TapelakeException(
          "Cannot use live.redis-url in "
              + home
              + ": write it as redis://[[USER]:PASSWORD@]HOST:PORT, or with rediss:// for TLS.");
    }

    return url.isEmpty() ? null : url;
  }

  TapelakeException notSetUp() {
    return home.notRunning("it is not set up");
  }
}
