package io.tapelake.queries.export;

import java.io.IOException;

/** Writes events as one regulatory format's records. Text is written as it is. */
interface Layout {
  /** Called before each symbol's events, which come in order of time. */
  void startSymbol(String symbol);

  /** Writes the event's records, or counts it as left out. */
  void write(Occurrence event) throws IOException;
}
