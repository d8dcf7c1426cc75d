package io.tapelake.deploy;

import java.net.URI;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where a home's servers are: on the ports chosen for it, or wherever its settings say. */
final class Addresses {
  private final Settings settings;
  private final Values values;
  private final Map<Key, Integer> ports = new EnumMap<>(Key.class);

  Addresses(Settings settings, Values values) {
    this.settings = settings;
    this.values = values;
    Key.PORTS.stream().filter(key -> values.has(key.text())).forEach(this::readPort);
  }

  /** Kafka's bootstrap servers, or another service's HTTP address. */
  String of(Service service) {
    if (settings.isLocal(service)) {
      String scheme = service == Service.TRINO ? "https://" : "http://";
      return (service == Service.KAFKA ? "" : scheme)
          + Settings.LOOPBACK
          + ":"
          + port(service.port());
    } else if (!values.has(service.outsideKey())) {
      settings.requireOwners();
    }

    if (service == Service.FLINK && values.text(Key.FLINK_URL).contains(",")) {
      return flinkClusters();
    }

    return service == Service.KAFKA
        ? values.under(Key.KAFKA_CLIENT).getOrDefault("bootstrap.servers", "")
        : values.address(service.outsideKey()).toString();
  }

  int port(Key key) {
    Integer port = ports.get(key);
    if (port == null) {
      throw settings.notSetUp();
    }

    return port;
  }

  /** In Flink's application mode each job has a cluster of its own. */
  private String flinkClusters() {
    List<String> addresses =
        Stream.of(values.text(Key.FLINK_URL).split(",", -1))
            .map(address -> address.strip().replaceFirst("/$", ""))
            .toList();
    if (!addresses.stream()
        .allMatch(one -> one.matches("https?://[\\w.-]+(:[0-9]{1,5})?(/[\\w./-]*)?"))) {
      throw values.bad(Key.FLINK_URL, "it is not a list such as http://one:8081,http://two:8081");
    }

    return String.join(",", addresses);
  }

  private void readPort(Key key) {
    int port = values.number(key, 1, 65_535);
    ports.forEach(
        (other, taken) -> {
          if (taken == port) {
            throw values.bad(key, other.text() + " is " + port + " too");
          }
        });
    ports.put(key, port);
  }

  void check(Service service) {
    if (!values.has(service.outsideKey())) {
      return;
    }

    String address = of(service);
    if (service == Service.KAFKA && !address.matches("[^,\\s]+:[0-9]{1,5}(\\s*,.*)?")) {
      throw values.bad(service.outsideKey(), "it is not a list such as host1:9092,host2:9092");
    }

    if (service == Service.TRINO && !URI.create(address).getPath().isEmpty()) {
      throw values.bad(service.outsideKey(), "the address may hold no path");
    }
  }
}
