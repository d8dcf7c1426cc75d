package io.tapelake.nasdaq;

import io.tapelake.events.MessageSink;
import java.util.Comparator;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Puts a MoldUDP64 session's messages in order. Those after a hole wait until it is filled or until
 * the owner gives it up; only then is it a gap.
 */
final class Sequencer {
  private final ItchSession session;
  private final Allowance allowance;
  private final MessageSink sink;
  private final TreeSet<Held> held =
      new TreeSet<>(Comparator.comparingLong(Held::sequence).thenComparingLong(Held::turn));
  private long next;
  private long announced;
  private long turns;

  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  private record Held(long sequence, long turn, byte[] message, Arrival arrival) {}

  Sequencer(ItchSession session, Allowance allowance, MessageSink sink) {
    this.session = session;
    this.allowance = allowance;
    this.sink = sink;
    this.next = session.next();
  }

  ItchSession session() {
    return session;
  }

  /** The first number that is still awaited. */
  long next() {
    return next;
  }

  boolean hasHole() {
    return announced > next;
  }

  /** The number after the first hole. */
  long holeEnd() {
    return held.isEmpty() ? announced : held.first().sequence();
  }

  /** When the first message after the hole came, or null if none has. */
  @Nullable Arrival waitingSince() {
    return held.isEmpty() ? null : held.first().arrival();
  }

  /** Takes a packet's whole messages, and its word on how many the session has had. */
  void accept(MoldPacket packet, Arrival arrival) {
    announced = Math.max(announced, packet.nextSequence());
    long sequence = packet.sequence();
    for (Slice message = packet.next(); message != null; message = packet.next()) {
      if (sequence > next) {
        Held waiting = new Held(sequence, turns++, message.copy(), arrival);
        held.add(waiting);
        allowance.take(waiting.message());
      } else {
        deliver(sequence, message, arrival);
        release();
      }

      sequence++;
    }
  }

  /** Records the first hole as a gap, and goes on after it. */
  void giveUp() {
    sink.gap(session.channel(), next, holeEnd() - 1);
    skip();
  }

  /** Records as a gap all that is known of and not yet delivered. */
  void recordRest() {
    if (hasHole()) {
      sink.gap(session.channel(), next, announced - 1);
    }
  }

  /** Goes on after the first hole without calling it a gap. */
  void skip() {
    next = holeEnd();
    release();
  }

  /** Frees memory by dropping the newest messages, for an owner who can ask for them again. */
  void shed() {
    while (allowance.isExceeded() && !held.isEmpty()) {
      allowance.giveBack(Objects.requireNonNull(held.pollLast()).message());
    }
  }

  private void release() {
    while (!held.isEmpty() && held.first().sequence() <= next) {
      Held first = Objects.requireNonNull(held.pollFirst());
      allowance.giveBack(first.message());
      deliver(first.sequence(), Slice.of(first.message()), first.arrival());
    }
  }

  private void deliver(long sequence, Slice message, Arrival arrival) {
    next = Math.max(next, sequence + 1);
    session.accept(sequence, message, arrival, sink);
  }
}
