package io.tapelake.compaction;

import java.time.Instant;
import java.util.List;

/** One kind of maintenance. It finds in the lake what is left to do. */
public interface Duty {
  /** The tasks that are due, in the order in which to run them. It changes nothing. */
  List<Task> due(Instant now);
}
