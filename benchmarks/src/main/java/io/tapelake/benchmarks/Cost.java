package io.tapelake.benchmarks;

import java.time.Duration;

/**
 * What a contender's process used for one pass over the events.
 *
 * @param cpu user and system time of all threads, as the operating system counts it
 * @param peakHeapBytes since the process began, as is {@code peakKeptBytes}; see {@link HeapPeak}
 */
record Cost(Duration cpu, Duration wall, long peakHeapBytes, long peakKeptBytes) {}
