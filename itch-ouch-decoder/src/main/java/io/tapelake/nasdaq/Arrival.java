package io.tapelake.nasdaq;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.Origin;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;

/**
 * When and where some bytes came in.
 *
 * @param nanos since the epoch, or {@link Origin#UNKNOWN}
 * @param packet the number of the packet in its capture, from 1, or 0 on a live feed
 * @param position the packet's byte offset in its capture, or {@link Origin#UNKNOWN}
 */
record Arrival(long nanos, long packet, long position) {
  static Arrival now(Clock clock) {
    Instant now = clock.instant();
    return new Arrival(
        now.getEpochSecond() * VenueDay.NANOS_PER_SECOND + now.getNano(), 0, Origin.UNKNOWN);
  }

  /** The day in New York. */
  LocalDate date() {
    if (nanos == Origin.UNKNOWN) {
      throw new FeedException.MissingDate(
          "packet " + packet + " has no capture time; give the date with --date");
    }

    return LocalDate.ofInstant(Instant.EPOCH.plusNanos(nanos), VenueDay.ZONE);
  }

  void describe(Event event) {
    if (nanos != Origin.UNKNOWN) {
      event.set(Column.INGRESS_NS, nanos);
    }
  }

  /** The reason of a dead letter. */
  String cannotRead(String what, String cause) {
    return "Cannot read " + what + (packet == 0 ? "" : " in packet " + packet) + ": " + cause;
  }
}
