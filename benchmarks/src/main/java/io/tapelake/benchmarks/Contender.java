package io.tapelake.benchmarks;

/** The jobs that are compared. */
enum Contender {
  ARCHIVE("Archive job"),
  STOCK("Stock, 1 event a record"),
  STOCK_BATCHED("Stock, " + PeerTopics.EVENTS_PER_RECORD + " events a record");

  private final String label;

  Contender(String label) {
    this.label = label;
  }

  String label() {
    return label;
  }
}
