package io.tapelake.executions;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bust or correction that has changed no fill.
 *
 * @param candidates the ids of the fills that it may mean, which are flagged; empty if it names
 *     none
 */
public record UnmatchedReference(
    String eventType,
    String channel,
    @Nullable String symbol,
    @Nullable String execId,
    @Nullable String refExecId,
    List<String> candidates) {}
