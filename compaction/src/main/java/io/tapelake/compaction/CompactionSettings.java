package io.tapelake.compaction;

import java.nio.file.Path;
import java.time.Duration;

/**
 * How and when data files are rewritten.
 *
 * @param fileBytes the size at which a new file is ended; files of half this are left alone
 * @param orderBuckets of each settled hour of {@code orders} and {@code executions}
 * @param marketBuckets of each settled day of {@code market_data}
 * @param closeAfter how long after its end a UTC day may be settled
 * @param quiet how long late rows and deletes wait for more of their kind, so that a load under way
 *     is not rewritten again and again
 * @param scratch a local folder for sorting, which only one run uses at a time
 */
public record CompactionSettings(
    long fileBytes,
    int orderBuckets,
    int marketBuckets,
    Duration closeAfter,
    Duration quiet,
    Path scratch) {}
