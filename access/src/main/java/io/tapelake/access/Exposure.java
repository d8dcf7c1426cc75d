package io.tapelake.access;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What restricted people see of a table or view.
 *
 * @param columns by name. To someone who is masked, any other column is null
 */
public record Exposure(Rows rows, Map<String, Mask> columns) {
  /** Who gets a row. */
  public enum Rows {
    /** It belongs to no desk, and is no secret of any. */
    EVERYONE,
    /** Those who have the desk in its column {@code desk}. */
    OWN_DESKS,
    /** Only those who have all desks. */
    ALL_DESKS,
    /** Only those who have all desks and no masks. Others are refused. */
    UNRESTRICTED
  }

  public Exposure {
    columns = Collections.unmodifiableMap(new TreeMap<>(columns));
  }
}
