package io.tapelake.queries;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a result as it arrives. */
public interface Rows {
  /** Called once, before any row. */
  void start(List<String> columns);

  /**
   * Values are null, Boolean, Number, String, ByteBuffer, OffsetDateTime, or a List or Map of
   * those. Dates and times without a zone are ISO 8601 strings.
   */
  void add(List<@Nullable Object> row);
}
