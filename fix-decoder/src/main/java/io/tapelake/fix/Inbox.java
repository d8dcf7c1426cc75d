package io.tapelake.fix;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import quickfix.SessionID;

/**
 * Holds a session's messages until the engine has passed their numbers, so that they are decoded in
 * the order in which they were first sent, whether the engine accepts or rejects them.
 *
 * <p>A message comes here before the engine sees it, so it always reaches the recorder ahead of the
 * number that follows it. Thread-safe.
 */
final class Inbox {
  private static final int MAX_HELD_BYTES = 128 << 20;
  private static final int RESEND_SECONDS = 60;
  private static final int NONE = -1;
  private static final String GARBLED = "its length or checksum is wrong";

  /** Something to do while no message can pass. */
  interface Reset {
    void run() throws IOException;
  }

  private final SessionID session;
  private final Recorder recorder;
  private final SessionStore store;
  private final NavigableMap<Long, List<Arrival>> held = new TreeMap<>();

  // Since the last Logon. The engine lags, so some may belong after a reset that is yet to come.
  private final NavigableSet<Long> arrived = new TreeSet<>();
  private int awaited = NONE;
  private long awaitedSinceNs;
  private long highest;
  private long heldBytes;
  private volatile int next;

  Inbox(SessionID session, Recorder recorder, SessionStore store, int next) {
    this.session = session;
    this.recorder = recorder;
    this.store = store;
    this.next = next;
  }

  /** The number that the engine expects, which Kafka may not have reached. */
  int next() {
    return next;
  }

  /** Returns why the connection should be closed, so that the next one asks afresh, or null. */
  synchronized @Nullable String add(Arrival arrival, Header header) {
    long sequence = arrival.sequence();
    if (header.type().equals("A")) {
      arrived.clear();
      this.awaited = NONE;
    }

    boolean stalled = isStalled(arrival);
    if (sequence >= next || (sequence >= 0 && !header.resent())) {
      arrived.add(sequence);
    }

    if (!arrival.garbled()) {
      this.highest = Math.max(highest, sequence);
    }

    // Upkeep need not wait, and a Logon must not: it names the version of what is then resent.
    if (sequence < next || header.isSessionUpkeep()) {
      recorder.record(session, arrival.garbled() ? arrival.refused(GARBLED) : arrival);
    } else {
      held.computeIfAbsent(sequence, unused -> new ArrayList<>(1)).add(arrival);
      heldBytes += arrival.weight();
    }

    if (heldBytes > MAX_HELD_BYTES) {
      abandon();
      return "over " + MAX_HELD_BYTES + " bytes came while a resend was awaited";
    }

    return stalled ? "message " + next + " was not resent in " + RESEND_SECONDS + " s" : null;
  }

  /** QuickFIX/J also counts some messages that it refuses out of turn, which would leave a hole. */
  synchronized void passOne() {
    if (arrived.contains((long) next) || held.containsKey((long) next)) {
      passUpTo(next + 1);
    }
  }

  synchronized void passUpTo(int sequence) {
    release(held.headMap((long) sequence, false));
    arrived.headSet((long) sequence, false).clear();
    this.next = sequence;
    recorder.advance(store, sequence);
  }

  /** Reports as missing the numbers before this one that have not arrived. */
  synchronized void reportGapsBefore(long sequence) {
    long from = next;
    NavigableSet<Long> known = new TreeSet<>(held.headMap(sequence, false).keySet());
    known.addAll(arrived.headSet(sequence, false));
    known.add(sequence);
    for (long number : known.tailSet(from, true)) {
      if (number > from) {
        recorder.gap(session, from, number - 1);
      }

      from = number + 1;
    }
  }

  /** Nothing can be resent after a reset, so Kafka must first have all that has come. */
  synchronized void reset(Reset reset) throws IOException {
    if (highest > next) {
      reportGapsBefore(highest);
    }

    release(held);
    if (!recorder.flush()) {
      throw new IOException("Cannot reset " + session + ": Kafka does not have its last messages");
    }

    reset.run();
    this.next = 1;
    this.highest = 0;
  }

  /** Forgets the messages beyond a gap, which will be asked for again, but keeps the unreadable. */
  synchronized void abandon() {
    // These are in turn, but the engine has not got to them or cannot parse them.
    long end = next;
    while (hasIntact(end)) {
      end++;
    }

    release(held.headMap(end, false));
    for (List<Arrival> copies : held.values()) {
      copies.stream()
          .filter(copy -> copy.garbled() || copy.fault() != null)
          .forEach(copy -> recorder.record(session, copy.refused(GARBLED)));
    }

    held.clear();
    arrived.clear();
    this.heldBytes = 0;
  }

  // The engine asks only once. If a resend is itself lost or garbled, it would wait for ever.
  private boolean isStalled(Arrival arrival) {
    if (arrival.sequence() <= next || hasIntact(next)) {
      return false;
    }

    if (awaited != next) {
      this.awaited = next;
      this.awaitedSinceNs = arrival.ingressNs();
    }

    return arrival.ingressNs() - awaitedSinceNs > RESEND_SECONDS * Values.SECOND;
  }

  private boolean hasIntact(long sequence) {
    return held.getOrDefault(sequence, List.of()).stream().anyMatch(copy -> !copy.garbled());
  }

  // A garbled copy may be wrong anywhere, so it is decoded only where no other has come.
  private void release(NavigableMap<Long, List<Arrival>> passed) {
    for (List<Arrival> copies : passed.values()) {
      boolean decoded = false;
      for (Arrival copy : copies) {
        heldBytes -= copy.weight();
        if (!copy.garbled()) {
          recorder.record(session, copy);
          decoded |= copy.fault() == null;
        }
      }

      for (Arrival copy : copies) {
        if (copy.garbled()) {
          recorder.record(session, decoded ? copy.refused(GARBLED) : copy);
          decoded |= copy.fault() == null;
        }
      }
    }

    passed.clear();
  }
}
