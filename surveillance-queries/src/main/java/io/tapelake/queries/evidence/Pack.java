package io.tapelake.queries.evidence;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code evidence_packs}: the lake's record of an archive.
 *
 * @param desk that of all its alerts, or null unless they share one
 * @param sha256 of the whole archive, in hexadecimal
 * @param files the same for each file in it, by name
 */
public record Pack(
    String packId,
    Instant createdAt,
    String createdBy,
    @Nullable String caseId,
    List<String> alertIds,
    @Nullable String desk,
    long bytes,
    String sha256,
    Map<String, String> files) {
  public Pack {
    alertIds = List.copyOf(alertIds);
    files = Collections.unmodifiableMap(new TreeMap<>(files));
  }
}
