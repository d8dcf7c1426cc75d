package io.tapelake.queries.book;

import io.tapelake.queries.asof.PinnedTable;
import io.tapelake.tables.Progress;

/**
 * Tells the rows of a past commit, whose snapshot has expired, from the others of a later snapshot.
 *
 * @param progress the commit had every row below these offsets
 */
record KafkaLimit(PinnedTable pinned, Progress progress) {}
