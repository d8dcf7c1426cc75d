package io.tapelake.detection;

import java.time.LocalDate;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * One version of an alert. Each version is complete, and replaces those before it.
 *
 * @param alertId the same for the same events, whoever ran the rule and whenever
 * @param version from 1. It rises with each repeat, and with each bust that undermines one
 * @param counterparties other owners who took part, in a pre-arranged trade
 * @param startNs the time of the episode's first event
 * @param endNs the time of the episode's last event so far
 * @param decidedNs the event time at which this version was settled: that of an event, or of a
 *     deadline that a later event or heartbeat showed to have passed
 * @param score from 0 to 100
 * @param occurrences how often the pattern occurred in the episode, less those undone by busts
 * @param summary what happened in the strongest occurrence, in plain words
 * @param measurements of the strongest occurrence
 * @param parameters the rule's thresholds, under their keys in the properties file
 * @param reference the reference data that was used
 * @param events at most {@link #MAX_EVENTS} of the events involved, in time order
 * @param eventsOmitted how many more there were
 */
public record Alert(
    String alertId,
    int version,
    Status status,
    Source source,
    Rule rule,
    int ruleVersion,
    String owner,
    List<String> counterparties,
    @Nullable String desk,
    String symbol,
    LocalDate tradingDate,
    long startNs,
    long endNs,
    long decidedNs,
    int score,
    int occurrences,
    String summary,
    List<Measurement> measurements,
    SortedMap<String, String> parameters,
    SortedMap<String, String> reference,
    List<EventRef> events,
    int eventsOmitted) {

  public static final int MAX_EVENTS = 100;

  /** Whether the alert stands. */
  public enum Status {
    OPEN,
    /** Busts or corrections have undone every occurrence. */
    SUPERSEDED
  }

  /** Which job raised the alert. Nothing else in an alert depends on it. */
  public enum Source {
    LIVE,
    REPLAY
  }

  /**
   * A measured value, to six significant digits.
   *
   * @param threshold such as {@code >= 2}, or null for a value that only informs or moves the score
   */
  public record Measurement(String name, double value, @Nullable String threshold) {}

  /**
   * A row of {@code orders}.
   *
   * @param sequence -1 if the row has none
   */
  public record EventRef(
      long tsNs, String channel, long sequence, String orderId, String eventType) {}
}
