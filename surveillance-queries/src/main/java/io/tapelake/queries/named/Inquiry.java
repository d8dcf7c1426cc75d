package io.tapelake.queries.named;

import io.tapelake.queries.asof.Pins;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * An investigation with its parameters filled in.
 *
 * @param sql reads the tables as they are when it runs
 * @param firstDay it reads no row of an earlier day; null if that is not known
 */
public record Inquiry(String sql, @Nullable LocalDate firstDay) {
  /** SQL that reads the pinned commits. */
  public String sql(Pins pins) {
    return (firstDay == null ? pins : pins.since(firstDay)).sql(sql);
  }
}
