package io.tapelake.queries.book;

/**
 * The sizes that trade memory and storage against time. No book depends on them.
 *
 * @param windowRows how many rows are held for sorting
 * @param checkpointEvents the fewest events of a symbol between two of its checkpoints
 * @param markEvents on a day that is not settled, the events between checkpoints of all symbols
 */
record Sizes(int windowRows, int checkpointEvents, long markEvents) {
  static final Sizes DEFAULT = new Sizes(1 << 19, 10_000, 8_000_000);
}
