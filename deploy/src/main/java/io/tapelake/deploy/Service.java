package io.tapelake.deploy;

import java.util.List;
import java.util.Locale;

/** The servers of the stack. */
enum Service implements Daemon {
  KAFKA("Kafka", Key.KAFKA_PORT, Key.KAFKA_HEAP, Key.OUTSIDE_KAFKA),
  CATALOG("the catalog", Key.CATALOG_PORT, Key.CATALOG_HEAP, Key.OUTSIDE_CATALOG),
  FLINK("Flink", Key.FLINK_PORT, Key.FLINK_HEAP, Key.FLINK_URL.text()),
  TRINO("Trino", Key.TRINO_PORT, Key.TRINO_HEAP, Key.TRINO_URL.text());

  private final String title;
  private final Key port;
  private final Key heap;
  private final String outsideKey;

  Service(String title, Key port, Key heap, String outsideKey) {
    this.title = title;
    this.port = port;
    this.heap = heap;
    this.outsideKey = outsideKey;
  }

  /** Such as "Kafka, Flink and Trino". */
  static String titles(List<? extends Daemon> services) {
    List<String> titles = services.stream().map(Daemon::title).toList();
    int last = titles.size() - 1;
    return last == 0
        ? titles.get(0)
        : String.join(", ", titles.subList(0, last)) + " and " + titles.get(last);
  }

  @Override
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public String title() {
    return title;
  }

  Key port() {
    return port;
  }

  List<Key> ports() {
    return switch (this) {
      case KAFKA -> List.of(port, Key.CONTROLLER_PORT);
      case TRINO -> List.of(port, Key.TRINO_INTERNAL_PORT);
      case CATALOG, FLINK -> List.of(port);
    };
  }

  Key heap() {
    return heap;
  }

  /** The key that names an outside server to use in place of the local one. */
  String outsideKey() {
    return outsideKey;
  }
}
