package io.tapelake.queries.day;

/**
 * A trade on a public feed. Numbers count hundred-millionths.
 *
 * @param match 0 if the feed gave none
 */
public record Print(Feed feed, long tsNs, long match, long price, long quantity) {}
