package io.tapelake.reconciliation;

/** The ways in which a transaction can differ from its receipts. */
enum Fault {
  LOST_ROWS(Difference.Kind.ROWS, "row", "missing from the lake"),
  EXTRA_ROWS(Difference.Kind.ROWS, "row", "doubled or added, beyond what was received"),
  CHANGED(Difference.Kind.ROWS, "receipt", "not matched by the digest, so rows have been changed"),
  WRONG_TIME(Difference.Kind.ROWS, "row", "changed, so that ts is not the time in ts_ns"),
  LOST_LETTERS(Difference.Kind.ROWS, "dead letter", "missing from the lake"),
  EXTRA_LETTERS(Difference.Kind.ROWS, "dead letter", "doubled or added, beyond what was received"),
  NO_RECEIPT(Difference.Kind.ROWS, "row", "in the lake with no receipt"),
  NOT_WITHDRAWN(
      Difference.Kind.WITHDRAWAL, "row", "withdrawn but still stored; finish the withdrawal"),
  WAITING(
      Difference.Kind.WAITING,
      "row",
      "in Kafka but not in the tables, as the archive job is stopped or stuck");

  final Difference.Kind kind;
  private final String noun;
  private final String state;

  Fault(Difference.Kind kind, String noun, String state) {
    this.kind = kind;
    this.noun = noun;
    this.state = state;
  }

  String describe(long count) {
    return Words.count(count, noun) + (count == 1 ? " is " : " are ") + state;
  }
}
