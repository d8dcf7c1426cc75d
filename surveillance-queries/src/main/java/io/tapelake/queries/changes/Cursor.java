package io.tapelake.queries.changes;

import org.jspecify.annotations.Nullable;

/**
 * How far a reader has followed a table.
 *
 * @param batch the number of the last batch that was acknowledged, or 0
 * @param position the pins at which that batch ended
 * @param pending the pins at which the next batch ends, once it has been handed out
 */
public record Cursor(
    String name, String table, long batch, String position, @Nullable String pending) {}
