package io.tapelake.deploy;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The keys of {@code tapelake.properties}, in the order of a new file. */
enum Key {
  TOPIC_PREFIX("kafka.topic-prefix", "tapelake", "What the name of every topic starts with."),
  SHARDS("kafka.shards", "8", "Partitions of each sharded topic. Fixed once the topics exist."),
  RETENTION("kafka.retention", "7d", "How long Kafka keeps events. Set when a topic is created."),
  COMMIT_INTERVAL("archive.commit-interval", "2s", "How often rows are committed to the tables."),
  PARALLELISM("archive.parallelism", "2", "How many tasks write Parquet."),
  INGEST_LAG("ingest.max-lag", "5m", "How far `ingest` may get ahead of the archive job."),
  LIVE_PARALLELISM("live.parallelism", "1", "How many tasks run the detectors on live feeds."),
  LIVE_WAIT("live.max-wait", "500ms", "How long an event waits for feeds that are behind it."),
  LIVE_CHECKPOINTS("live.checkpoint-interval", "10s", "How often the live job's state is saved."),
  LIVE_REDIS("live.redis-url", "", "A Redis for running measures, such as redis://127.0.0.1:6379."),
  KAFKA_HEAP("kafka.heap", "512m", "The most heap that the local Kafka may use."),
  CATALOG_HEAP("catalog.heap", "512m", "The most heap that the local catalog may use."),
  FLINK_HEAP("flink.heap", "2g", "The most heap that the local Flink may use."),
  TRINO_HEAP("trino.heap", "2g", "The most heap that the local Trino may use."),
  CONSOLE_HEAP("console.heap", "1g", "The most heap that the local console may use."),
  CONSOLE_BIND("console.bind", "127.0.0.1", "The address on which the console listens."),
  TOKEN_LIFETIME("catalog.token-lifetime", "24h", "How long the local catalog's tokens last."),
  WAREHOUSE("catalog.warehouse", "", "Where the local catalog keeps tables, such as s3://lake/t."),
  TRINO_JAVA_HOME("trino.java-home", "", "A JDK 25 for Trino. If empty, one is searched for."),
  START_TIMEOUT("stack.start-timeout", "5m", "How long `up` waits for the services."),
  MAX_LAG("status.max-lag", "1m", "How long a row may wait, beyond the commit interval."),
  MAX_RETENTION_USED(
      "status.max-retention-used", "50%", "How much of Kafka's retention a waiting row may use."),
  MAX_SILENCE(
      "status.max-silence", "5m", "How long a live feed may be silent in market hours, or off."),
  MAX_ERROR_RATE("status.max-error-rate", "1%", "How many of a feed's messages may be unreadable."),
  ERROR_WINDOW("status.error-window", "15m", "The period of a feed's error rate."),
  MAX_MISSING("status.max-missing", "0", "How many messages a feed's channel may lack, or off."),
  MAX_UNMAPPED(
      "status.max-unmapped", "off", "How many accounts, or symbols, the reference data may lack."),
  MAX_OVERDUE("status.max-overdue", "2h", "How long maintenance that is due may be left undone."),
  RECENT("status.recent", "24h", "How far back `status` looks at channels, gaps and orders."),
  STATUS_TIMEOUT("status.timeout", "30s", "The longest that `status` waits for the servers."),
  TIME_ZONE("time.zone", "", "The zone of times that are typed without an offset, such as UTC."),
  MAINTAIN_INTERVAL(
      "maintain.interval", "1m", "How often the local stack runs `maintain`, or off."),
  MAINTAIN_HEAP("maintain.heap", "1g", "The most heap that such a run may use."),
  CLOSE_AFTER("maintain.close-after", "2h", "How long after its end in UTC a day is closed."),
  SCHEDULED_QUERIES("maintain.queries", "", "Investigations to run and store for each closed day."),
  TARGET_LAG("maintain.target-lag", "15m", "How far quotes, bars and TCA may fall behind."),
  FILE_SIZE("compaction.file-size", "512m", "The size at which a rewritten file is ended."),
  ORDER_BUCKETS(
      "compaction.order-buckets", "", "Buckets of a settled hour of orders. Locally 2, else 64."),
  MARKET_BUCKETS(
      "compaction.market-buckets", "", "Buckets of a settled market day. Locally 4, else 128."),
  KEEP_ALL("retention.every-snapshot", "7d", "How long every snapshot is kept."),
  KEEP_HOURLY("retention.hourly", "90d", "How long one snapshot an hour is kept."),
  KEEP_DAILY("retention.daily", "2557d", "How long one snapshot a day is kept."),
  SNAPSHOT_BUDGET(
      "retention.snapshot-budget", "2000", "The most recent snapshots that a table keeps, or off."),
  KEEP_RECORDS("retention.records", "2557d", "The age at which `dispose` may remove records."),
  ORPHAN_AGE(
      "retention.orphan-age", "3d", "The age at which a file that nothing names is removed."),
  HOT_PRICE("storage.hot-price", "23", "Dollars a month for a terabyte of hot storage."),
  WARM_PRICE("storage.warm-price", "12", "The same for warm storage."),
  COLD_PRICE("storage.cold-price", "4", "The same for cold storage."),
  WARM_AFTER("storage.warm-after", "90d", "The age at which a file moves to warm storage."),
  COLD_AFTER("storage.cold-after", "365d", "The age at which a file moves to cold storage."),
  AUDIT_SPOOL("audit.spool", "", "Where audit events wait for the table. If empty, data/audit."),
  TRINO_URL("trino.url", "", "An outside Trino, such as https://trino.example.com:8443."),
  FLINK_URL("flink.url", "", "The REST address of an outside Flink that runs the archive job."),
  CONSOLE_URL("console.url", "", "Where people reach the console, if not on its local port."),
  PERSONAL("home.personal", "false", ""),
  KAFKA_PORT("kafka.port", "", ""),
  CONTROLLER_PORT("kafka.controller-port", "", ""),
  CATALOG_PORT("catalog.port", "", ""),
  FLINK_PORT("flink.port", "", ""),
  TRINO_PORT("trino.port", "", ""),
  TRINO_INTERNAL_PORT("trino.internal-port", "", ""),
  CONSOLE_PORT("console.port", "", ""),
  KAFKA_SECRET("kafka.secret", "", ""),
  CLIENT_SECRET("catalog.tapelake-secret", "", ""),
  TRINO_SECRET("catalog.trino-secret", "", ""),
  READER_SECRET("catalog.reader-secret", "", ""),
  TRINO_OWNER_SECRET("trino.owner-secret", "", ""),
  TRINO_INTERNAL_SECRET("trino.internal-secret", "", ""),
  MASK_SECRET("policy.mask-secret", "", ""),
  CONSOLE_SECRET("console.secret", "", "");

  static final List<Key> PORTS =
      List.of(
          KAFKA_PORT,
          CONTROLLER_PORT,
          CATALOG_PORT,
          FLINK_PORT,
          TRINO_PORT,
          TRINO_INTERNAL_PORT,
          CONSOLE_PORT);
  static final List<Key> SECRETS =
      List.of(
          KAFKA_SECRET,
          CLIENT_SECRET,
          TRINO_SECRET,
          READER_SECRET,
          TRINO_OWNER_SECRET,
          TRINO_INTERNAL_SECRET,
          MASK_SECRET,
          CONSOLE_SECRET);

  static final String COLUMN = "column.";
  static final String FEED = "feed.";
  static final String STATUS_FEED = "status.feed.";

  // Whatever reads the keys under one of these checks them.
  static final String S3 = "s3.";
  static final String POLARIS = "polaris.";

  // What follows one of these is another program's key, and is handed on unchecked.
  static final String KAFKA_CLIENT = "kafka.client.";
  static final String CATALOG_CLIENT = "catalog.client.";
  static final String TRINO_CLIENT = "trino.client.";
  static final String TRINO_LAKE = "trino.lake.";
  static final List<String> PREFIXES =
      List.of(KAFKA_CLIENT, CATALOG_CLIENT, TRINO_CLIENT, TRINO_LAKE, S3, POLARIS);

  static final String OUTSIDE_KAFKA = KAFKA_CLIENT + "bootstrap.servers";
  static final String OUTSIDE_CATALOG = CATALOG_CLIENT + "uri";

  private final String text;
  private final String fallback;
  private final String comment;

  Key(String text, String fallback, String comment) {
    this.text = text;
    this.fallback = fallback;
    this.comment = comment;
  }

  static Optional<Key> named(String text) {
    return Arrays.stream(values()).filter(key -> key.text.equals(text)).findFirst();
  }

  /** Whether a key is among those that commands read, and no server does. */
  static boolean isForCommands(String text) {
    return text.startsWith(COLUMN)
        || text.startsWith(FEED)
        || text.startsWith(STATUS_FEED)
        || (text.matches("(ingest|status|time|maintain|compaction|retention|storage)\\..*")
            && named(text).isPresent());
  }

  String text() {
    return text;
  }

  /** The default value; empty if there is none. */
  String fallback() {
    return fallback;
  }

  /** Empty for the keys whose values {@code up} generates. */
  String comment() {
    return comment;
  }
}
