package io.tapelake.queries.book;

import io.tapelake.tables.Progress;

import io.tapelake.queries.asof.PinnedTable;

/**
 * Tells the rows of a past commit, whose snapshot has expired, from the others of a later snapshot.
 *
 * @param progress the commit had every row below these offsets
 */
record KafkaLimit(PinnedTable pinned, Progress progress) {}
