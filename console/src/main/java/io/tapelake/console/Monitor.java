package io.tapelake.console;

import io.tapelake.compaction.Storage;
import io.tapelake.health.Report;
import java.util.List;

/** Takes the figures of {@code status} and {@code storage}. */
public interface Monitor {
  Report health();

  List<Storage.Usage> storage();
}
