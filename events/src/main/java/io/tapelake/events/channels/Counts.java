package io.tapelake.events.channels;

/**
 * Messages by outcome. Each message that was read is in exactly one of the first six counts.
 *
 * @param stored messages that gave at least one event
 * @param alreadyLoaded messages that the channel had before, from this input or another
 * @param duplicates resends, under new headers, of a message that is stored
 * @param session logons, heartbeats and other session upkeep
 * @param other readable messages of a kind that is no order or market event
 * @param unreadable messages that became dead letters
 * @param events the events that the stored messages gave
 * @param flagged those of the events that have a flag
 * @param missing messages that gaps in the sequence numbers show to be absent
 */
public record Counts(
    long stored,
    long alreadyLoaded,
    long duplicates,
    long session,
    long other,
    long unreadable,
    long events,
    long flagged,
    long missing) {

  public long read() {
    return stored + alreadyLoaded + duplicates + session + other + unreadable;
  }
}
