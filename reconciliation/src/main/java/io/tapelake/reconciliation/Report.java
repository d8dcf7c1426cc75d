package io.tapelake.reconciliation;

import java.util.List;
import java.util.stream.Stream;

/**
 * The result of comparing receipts with the lake.
 *
 * @param days by day, and then by channel
 * @param general the differences that belong to none of the days
 * @param notes sentences on what was and was not checked, which are no differences
 */
public record Report(List<ChannelDay> days, List<Difference> general, List<String> notes) {
  public Report {
    days = List.copyOf(days);
    general = List.copyOf(general);
    notes = List.copyOf(notes);
  }

  /** All of them. None means that the lake holds exactly what was received. */
  public List<Difference> differences() {
    return Stream.concat(general.stream(), days.stream().flatMap(day -> day.differences().stream()))
        .toList();
  }
}
