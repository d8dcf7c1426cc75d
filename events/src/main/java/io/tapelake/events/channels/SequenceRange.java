package io.tapelake.events.channels;

/** Consecutive sequence numbers, both ends included. */
public record SequenceRange(long first, long last) {}
