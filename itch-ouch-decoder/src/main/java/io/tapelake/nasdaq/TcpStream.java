package io.tapelake.nasdaq;

import java.util.Map;
import java.util.TreeMap;

/** One direction of a captured TCP connection: each byte once, and in order. */
final class TcpStream {
  private static final long PATIENCE_NANOS = 10 * VenueDay.NANOS_PER_SECOND;

  /** Takes the stream. */
  interface Listener {
    void bytes(Slice bytes, Arrival arrival);

    /** So many bytes were not captured. */
    void hole(long count, Arrival arrival);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared by content.
  private record Segment(byte[] bytes, Arrival arrival) {}

  private final Listener listener;
  private final Allowance allowance;
  private final TreeMap<Long, Segment> held = new TreeMap<>();
  private boolean started;

  // TCP's numbers, widened so that they do not wrap.
  private long first;
  private long next;

  TcpStream(Listener listener, Allowance allowance) {
    this.listener = listener;
    this.allowance = allowance;
  }

  /** Whether a SYN that announces this first byte belongs to a later connection. */
  boolean isOtherThan(int sequence) {
    return started && (int) first != sequence;
  }

  /** Whether the byte was sent before the first that the capture showed. */
  boolean precedesStart(int sequence) {
    return started && widen(sequence) < first;
  }

  int next() {
    return (int) next;
  }

  boolean isWaiting() {
    return !held.isEmpty();
  }

  void accept(int sequence, Slice bytes, Arrival arrival) {
    if (!started) {
      started = true;
      first = sequence;
      next = sequence;
    }

    long start = widen(sequence);
    if (start <= next) {
      deliver(start, bytes, arrival);
      release();
    } else if (!held.containsKey(start) || held.get(start).bytes().length < bytes.length()) {
      Segment segment = new Segment(bytes.copy(), arrival);
      allowance.take(segment.bytes());
      Segment shorter = held.put(start, segment);
      if (shorter != null) {
        allowance.giveBack(shorter.bytes());
      }
    }

    while (isWaiting()
        && (allowance.isExceeded()
            || arrival.nanos() - held.firstEntry().getValue().arrival().nanos() > PATIENCE_NANOS)) {
      giveUp();
    }
  }

  /** Goes on after the first hole. */
  void giveUp() {
    Map.Entry<Long, Segment> after = held.firstEntry();
    listener.hole(after.getKey() - next, after.getValue().arrival());
    next = after.getKey();
    release();
  }

  /** Drops what waits behind holes, and gives its size. */
  long abandon() {
    long count = 0;
    for (Segment segment : held.values()) {
      allowance.giveBack(segment.bytes());
      count += segment.bytes().length;
    }

    held.clear();
    return count;
  }

  private long widen(int sequence) {
    int ahead = sequence - (int) next;
    return next + ahead;
  }

  private void release() {
    while (!held.isEmpty() && held.firstKey() <= next) {
      Map.Entry<Long, Segment> entry = held.pollFirstEntry();
      allowance.giveBack(entry.getValue().bytes());
      deliver(entry.getKey(), Slice.of(entry.getValue().bytes()), entry.getValue().arrival());
    }
  }

  private void deliver(long start, Slice bytes, Arrival arrival) {
    long seen = next - start;
    if (seen < bytes.length()) {
      next = start + bytes.length();
      listener.bytes(new Slice().wrap(bytes, (int) seen, bytes.length() - (int) seen), arrival);
    }
  }
}
