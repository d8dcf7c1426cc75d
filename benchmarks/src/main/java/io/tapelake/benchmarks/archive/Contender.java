package io.tapelake.benchmarks.archive;

import java.util.List;

/** The jobs that are compared. */
enum Contender {
  ARCHIVE("Archive job"),
  STOCK("Stock Flink, 1 event a record"),
  STOCK_BATCHED("Stock Flink, " + PeerTopics.EVENTS_PER_RECORD + " events a record"),
  CONNECT("Kafka Connect, 1 event a record");

  static final List<Contender> PEERS = List.of(STOCK, STOCK_BATCHED, CONNECT);

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
