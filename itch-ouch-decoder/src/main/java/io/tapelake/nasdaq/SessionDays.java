package io.tapelake.nasdaq;

import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.live.Gateway;
import io.tapelake.events.live.LiveSink;
import java.time.LocalDate;
import java.util.List;
import java.util.function.Function;

/** Which day a session belongs to. It keeps the day on which it began, also past midnight. */
final class SessionDays {
  private static final long SILENCE_NANOS = 3600 * VenueDay.NANOS_PER_SECOND;

  private SessionDays() {}

  /** Whether a packet with a known session's name is from another day's session of that name. */
  static boolean startsAgain(Sequencer known, LocalDate today, MoldPacket packet, long silence) {
    return !today.equals(known.session().date())
        && (Math.abs(silence) > SILENCE_NANOS || (packet.sequence() == 1 && known.next() > 1));
  }

  /**
   * Opens a live session where its channel stops. If only yesterday has a session of this name, and
   * the sender's numbers go on from it, then it is still that one.
   *
   * @param reached a number that the sender has come to
   */
  static ItchSession resume(
      Function<LocalDate, ItchSession> sessions,
      LocalDate today,
      long reached,
      LiveSink sink,
      Gateway gateway) {
    ItchSession session = sessions.apply(today);
    List<SequenceRange> delivered = sink.delivered(session.channel());
    if (delivered.isEmpty() && reached > 1) {
      ItchSession yesterday = sessions.apply(today.minusDays(1));
      List<SequenceRange> earlier = sink.delivered(yesterday.channel());
      if (!earlier.isEmpty() && reached > earlier.get(earlier.size() - 1).last()) {
        session = yesterday;
        delivered = earlier;
      }
    }

    session.resume(delivered, gateway);
    return session;
  }
}
