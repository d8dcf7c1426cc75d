package io.tapelake.simulator;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/**
 * What a simulated day held.
 *
 * @param itchMessages the messages of both venues, by their type's letter
 * @param itchByVenue the messages of each of {@link Simulation#VENUES}
 * @param truth the episodes that happened as meant, by start time
 * @param dropped why each other episode is not in the truth: it found no room, or was called off
 */
public record DayReport(
    LocalDate date,
    Map<String, Long> itchMessages,
    List<Long> itchByVenue,
    long fixReports,
    long ouchMessages,
    List<Episode> truth,
    List<String> dropped) {
  public long itchTotal() {
    return itchMessages.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The truth with a header. Lists are parted by a vertical bar, and no value needs quotes. */
  public String truthCsv() {
    StringBuilder csv =
        new StringBuilder(
            "episode_id,trading_date,rule,also_rules,kind,variant,side,owners,symbol,start_ns,end_ns\n");
    for (Episode episode : truth) {
      csv.append(
              String.join(
                  ",",
                  episode.id(),
                  episode.date().toString(),
                  episode.rule(),
                  String.join("|", episode.alsoRules()),
                  episode.kind().name(),
                  episode.variant(),
                  episode.side(),
                  String.join("|", episode.owners()),
                  episode.symbol(),
                  Long.toString(episode.startNs()),
                  Long.toString(episode.endNs())))
          .append('\n');
    }

    return csv.toString();
  }
}
