package io.tapelake.health;

import java.util.Locale;

/** The ways to be unhealthy. */
public enum Check {
  /** A server is not running as it should. */
  SERVICE,
  /** Something could not be read, so its health is not known. */
  UNKNOWN,
  LAG,
  RETENTION,
  /** Kafka no longer has what a table needs next. */
  LOST,
  SILENCE,
  ERRORS,
  GAP,
  UNMAPPED,
  /** A closed day has not been reconciled and surveilled, or has failed that. */
  UNCHECKED,
  /** Another task of maintenance keeps going wrong. */
  MAINTENANCE,
  /** A table that maintenance fills is far behind. */
  STALE;

  /** The name in output. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
