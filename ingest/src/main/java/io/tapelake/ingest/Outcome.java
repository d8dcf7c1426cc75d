package io.tapelake.ingest;

import io.tapelake.events.channels.Counts;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What came of reading one file.
 *
 * @param flags how many of the new events have each flag
 * @param reasons why the first few new dead letters could not be read
 * @param days the trading dates of the new events
 * @param failure if the file was read but cannot be called loaded, a sentence that says why
 */
public record Outcome(
    Counts counts,
    Map<String, Long> flags,
    List<String> reasons,
    SortedSet<LocalDate> days,
    @Nullable String failure) {

  public Outcome {
    flags = Collections.unmodifiableMap(new TreeMap<>(flags));
    reasons = List.copyOf(reasons);
    days = Collections.unmodifiableSortedSet(new TreeSet<>(days));
  }
}
