package io.tapelake.ingest;

import io.tapelake.events.channels.Counts;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What came of reading one file.
 *
 * @param flags how many of the new events have each flag
 * @param reasons why the first few new dead letters could not be read
 * @param failure if the file was read but cannot be called loaded, a sentence that says why
 */
public record Outcome(
    Counts counts, Map<String, Long> flags, List<String> reasons, @Nullable String failure) {

  public Outcome {
    flags = Collections.unmodifiableMap(new TreeMap<>(flags));
    reasons = List.copyOf(reasons);
  }
}
