package io.tapelake.nasdaq;

import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The MoldUDP64 sessions of a capture, whichever addresses and lines carried them. */
final class CapturedMold {
  private static final long PATIENCE_NANOS = 5 * VenueDay.NANOS_PER_SECOND;

  private final CaptureLoad load;
  private final Map<String, Line> lines = new LinkedHashMap<>();

  private static final class Line {
    final Sequencer sequencer;
    long heardNanos;

    Line(Sequencer sequencer) {
      this.sequencer = sequencer;
    }

    // What came before the capture started is not a gap.
    void giveUp() {
      if (sequencer.next() == 1) {
        sequencer.skip();
      } else {
        sequencer.giveUp();
      }
    }

    void finish() {
      while (sequencer.hasHole()) {
        giveUp();
      }
    }
  }

  CapturedMold(CaptureLoad load) {
    this.load = load;
  }

  void accept(Slice datagram, Arrival arrival) {
    MoldPacket packet = MoldPacket.of(datagram);
    Line line = packet == null ? null : lines.get(packet.session());
    if (packet == null || (line == null && !packet.isIntact() && !packet.hasItch())) {
      load.skip(MessageSink.Skip.OTHER, arrival);
      return;
    }

    load.noteTransport();
    if (packet.isRequest()) {
      load.skip(MessageSink.Skip.SESSION, arrival);
      return;
    }

    if (packet.isUpkeep()) {
      load.skip(MessageSink.Skip.SESSION, arrival);
    } else if (!packet.isIntact() || (line == null && !packet.hasItch())) {
      String reason = arrival.cannotRead("the MoldUDP64 data", packet.fault());
      load.noteMismatch("packet " + arrival.packet() + " is MoldUDP64, but " + packet.fault());
      load.sink().unreadable(load.packet(arrival), reason, datagram.copy());
    }

    if (line == null && !packet.hasItch()) {
      return;
    }

    load.noteMessage();
    if (packet.isNumbered()) {
      order(line, packet, arrival);
      return;
    }

    ItchSession session = load.itch(null, arrival);
    for (Slice message = packet.next(); message != null; message = packet.next()) {
      session.accept(Origin.UNKNOWN, message, arrival, load.sink());
    }
  }

  void finish() {
    lines.values().forEach(Line::finish);
  }

  private void order(@Nullable Line known, MoldPacket packet, Arrival arrival) {
    Line line = known;
    if (line != null
        && SessionDays.startsAgain(
            line.sequencer, load.date(arrival), packet, arrival.nanos() - line.heardNanos)) {
      line.finish();
      line = null;
    }

    if (line == null) {
      ItchSession session = load.itch(packet.session(), arrival);
      line = new Line(new Sequencer(session, load.allowance(), load.sink()));
      lines.put(packet.session(), line);
    }

    line.heardNanos = arrival.nanos();
    line.sequencer.accept(packet, arrival);
    for (Arrival since = line.sequencer.waitingSince();
        since != null
            && (load.allowance().isExceeded() || arrival.nanos() - since.nanos() > PATIENCE_NANOS);
        since = line.sequencer.waitingSince()) {
      line.giveUp();
    }
  }
}
