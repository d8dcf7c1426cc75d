package io.tapelake.catalog;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;

/**
 * The process's clients of S3, one for each set of properties. Tables are loaded several times a
 * second, and Iceberg would make a client for each load and close it at some later collection.
 */
final class S3Clients {
  private static final int MOST = 512;
  private static final Set<String> RENEWED =
      Set.of(
          S3FileIOProperties.ACCESS_KEY_ID,
          S3FileIOProperties.SECRET_ACCESS_KEY,
          S3FileIOProperties.SESSION_TOKEN,
          "s3.session-token-expires-at-ms",
          // Polaris gives the time under this name too.
          "expiration-time");

  private record Key(String prefix, Map<String, String> properties) {}

  // In the order of use.
  private static final Map<Key, S3FileIO> CLIENTS = new LinkedHashMap<>(16, 0.75f, true);

  private S3Clients() {}

  /** The prefix is what vended credentials among the properties are good for. */
  static synchronized S3FileIO of(String prefix, Map<String, String> properties) {
    Map<String, String> lasting = new HashMap<>(properties);
    if (renewsItself(properties)) {
      lasting.keySet().removeAll(RENEWED);
    }

    S3FileIO client = CLIENTS.computeIfAbsent(new Key(prefix, lasting), unused -> open(properties));
    if (CLIENTS.size() > MOST) {
      Iterator<S3FileIO> idlest = CLIENTS.values().iterator();
      idlest.next().close();
      idlest.remove();
    }

    return client;
  }

  static synchronized void closeAll() {
    CLIENTS.values().forEach(S3FileIO::close);
    CLIENTS.clear();
  }

  private static boolean renewsItself(Map<String, String> properties) {
    return properties.containsKey(AwsClientProperties.REFRESH_CREDENTIALS_ENDPOINT)
        && Boolean.parseBoolean(
            properties.getOrDefault(AwsClientProperties.REFRESH_CREDENTIALS_ENABLED, "true"));
  }

  private static S3FileIO open(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    // Iceberg never closes its HTTP client, so this thread would outlive a job on a cluster.
    all.putIfAbsent(HttpClientProperties.APACHE_USE_IDLE_CONNECTION_REAPER_ENABLED, "false");
    S3FileIO client = new S3FileIO();
    client.initialize(all);
    return client;
  }
}
