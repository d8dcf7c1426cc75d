package io.tapelake.nasdaq;

import io.tapelake.events.Channel;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Which day a session belongs to. It keeps the day on which it began, also past midnight. */
final class SessionDays {
  private static final long SILENCE_NANOS = 3600 * VenueDay.NANOS_PER_SECOND;

  // A server offers its last session all through a weekend or holiday.
  private static final int DAYS_OFFERED = 7;

  private SessionDays() {}

  /** Whether a packet with a known session's name is from another day's session of that name. */
  static boolean startsAgain(Sequencer known, LocalDate today, MoldPacket packet, long silence) {
    return !today.equals(known.session().date())
        && (Math.abs(silence) > SILENCE_NANOS || (packet.sequence() == 1 && known.next() > 1));
  }

  /**
   * The day of a live session of which today has nothing. It is the latest day of the past week
   * with a session of this name, if the sender's numbers go on from that one.
   *
   * @param highest gives the highest number that a day's session of this name has, or 0
   * @param reached a number that the sender has come to
   */
  static LocalDate began(LocalDate today, ToLongFunction<LocalDate> highest, long reached) {
    if (reached <= 1) {
      return today;
    }

    LocalDate found = today;
    for (int age = 1; age <= DAYS_OFFERED; age++) {
      LocalDate day = today.minusDays(age);
      long last = highest.applyAsLong(day);
      if (last > 0) {
        // A name that two days have had says nothing about a third.
        if (reached <= last || !found.equals(today)) {
          return today;
        } else if (age == 1) {
          return day;
        }

        found = day;
      }
    }

    return found;
  }

  /** Opens a live ITCH session where its channel stops, on the day that it {@link #began}. */
  static ItchSession resume(
      Function<LocalDate, ItchSession> sessions,
      LocalDate today,
      long reached,
      LiveSink sink,
      Gateway gateway) {
    ToLongFunction<LocalDate> highest =
        day -> {
          List<SequenceRange> delivered = sink.delivered(sessions.apply(day).channel());
          return delivered.isEmpty() ? 0 : delivered.get(delivered.size() - 1).last();
        };
    ItchSession session =
        sessions.apply(highest.applyAsLong(today) > 0 ? today : began(today, highest, reached));
    sayIfEarlier(session.channel(), today, gateway);
    session.resume(sink.delivered(session.channel()), gateway);
    return session;
  }

  static void sayIfEarlier(Channel session, LocalDate today, Gateway gateway) {
    if (!today.equals(session.day())) {
      gateway.say("Taken to be " + session.name() + " of " + session.day() + ", going on.");
    }
  }
}
