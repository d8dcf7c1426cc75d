package io.tapelake.events.channels;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventDigest;
import io.tapelake.events.EventTable;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Memory.Verdict;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Passes on what is new in one input, with dead letters and receipts. Commits fall between
 * messages, so a load that is stopped anywhere and run again ends as one clean run would.
 *
 * <p>Not thread-safe. After the destination has failed, it must not be used again.
 */
public final class Intake implements MessageSink {
  // Keep these keys apart from fingerprints and from each other.
  private static final long CUT_SHORT = 2;
  private static final long GAP = 3;

  private final Destination destination;
  private final Consumer<String> warnings;
  private final Ledgers ledgers;
  private final EventDigest digest = new EventDigest();
  private final Tally committed = new Tally();

  /**
   * Starts a load.
   *
   * @param input the file or feed, as {@code receipts} and {@code dead_letters} should name it
   * @param warnings takes whole sentences
   */
  public Intake(Destination destination, String input, Consumer<String> warnings) {
    this.destination = destination;
    this.warnings = warnings;
    this.ledgers = new Ledgers(destination, input);
  }

  @Override
  public void events(Origin origin, List<Event> events) {
    Ledger ledger = admit(origin);
    if (ledger != null) {
      Tally tally = ledger.tally;
      tally.stored++;
      for (int i = 0; i < events.size(); i++) {
        Event event = events.get(i);
        tally.events++;
        tally.flagged += event.has(Column.FLAGS) ? 1 : 0;
        tally.digest += digest.of(event);
        destination.add(ledger.channel, event);
      }
    }

    commitIfDue();
  }

  @Override
  public void skipped(Origin origin, Skip kind) {
    Ledger ledger = admit(origin);
    if (ledger != null) {
      switch (kind) {
        case SESSION -> ledger.tally.session++;
        case OTHER -> ledger.tally.other++;
      }
    }

    commitIfDue();
  }

  @Override
  public void unreadable(Origin origin, String reason, byte[] raw) {
    Ledger ledger = admit(origin);
    if (ledger != null) {
      addDeadLetter(ledger, origin, reason, raw);
    }

    commitIfDue();
  }

  @Override
  public void cutShort(Origin origin, String reason, byte[] raw) {
    Ledger ledger = ledgers.of(origin.channel());
    long key = HASH.hashLongLongLongToLong(CUT_SHORT, origin.sequence(), HASH.hashBytesToLong(raw));
    if (ledger.memory.remember(key)) {
      addDeadLetter(ledger, origin, reason, raw);
    } else {
      ledger.tally.alreadyLoaded++;
    }

    commitIfDue();
  }

  @Override
  public void gap(Channel channel, long firstSequence, long lastSequence) {
    Ledger ledger = ledgers.of(channel);
    if (ledger.memory.remember(HASH.hashLongLongLongToLong(GAP, firstSequence, lastSequence))) {
      Tally gap = new Tally();
      gap.cover(firstSequence);
      gap.cover(lastSequence);
      gap.missing = lastSequence - firstSequence + 1;
      ledger.addAccount(gap.receipt());
      committed.add(gap);
    }
  }

  /** The numbers that a {@code SEQUENCE} or {@code NUMBERED} channel has, in order. */
  public List<SequenceRange> delivered(Channel channel) {
    return ledgers.of(channel).memory.ranges();
  }

  /** Makes all that was passed on so far durable. */
  public void commit() {
    closeRanges();
    destination.commit();
  }

  /** Commits at the end of the input, and returns the counts of the whole load. */
  public Counts finish() {
    commit();
    for (Ledger ledger : ledgers.all()) {
      long unconfirmed = ledger.memory.unconfirmed();
      if (unconfirmed > 0 && ledger.channel.identity() == Channel.Identity.PREFIX) {
        warnings.accept(
            "The file is a shorter copy of what channel "
                + ledger.channel.name()
                + " holds. Its last "
                + unconfirmed
                + " messages were taken as loaded without being compared.");
      }
    }

    return committed.counts();
  }

  /** The ledger that the message is new to, or null if it is only counted. */
  private @Nullable Ledger admit(Origin origin) {
    Ledger ledger = ledgers.of(origin.channel());
    Verdict verdict = ledger.memory.admit(origin);
    if (verdict == Verdict.FOREIGN) {
      while (verdict == Verdict.FOREIGN) {
        requireExactPlace(ledger, origin);
        ledger = ledgers.branch(origin.channel());
        verdict = ledger.memory.admit(origin);
      }

      warnOfBranch(ledger, origin, verdict);
    }

    if (verdict == Verdict.KNOWN || isInElder(ledger, origin)) {
      ledger.tally.alreadyLoaded++;
      return null;
    }

    ledger.tally.cover(origin.sequence());
    if (verdict == Verdict.DUPLICATE) {
      ledger.tally.duplicates++;
      return null;
    }

    return ledger;
  }

  // A repaired copy, or a whole day after an extract of it, repeats messages at other places.
  private static boolean isInElder(Ledger branch, Origin origin) {
    for (int i = 0; i < branch.elders.size(); i++) {
      Ledger elder = branch.elders.get(i);
      if (elder.memory.holdsAnywhere(origin)) {
        if (!elder.memory.knowsEachMessage()) {
          throw overlap(elder, "and yet repeats one of its messages at byte " + origin.position());
        }

        return true;
      }
    }

    return false;
  }

  private static FeedException overlap(Ledger ledger, String place) {
    return new FeedException(
        "it differs from what channel "
            + ledger.channel.name()
            + " holds, "
            + place
            + "; --channel with a new name would load all of it, and store twice what the two share");
  }

  // Branching at the wrong message would lose or double those in between.
  private static void requireExactPlace(Ledger ledger, Origin origin) {
    long unconfirmed = ledger.memory.unconfirmed();
    if (unconfirmed > 0) {
      throw overlap(
          ledger,
          "somewhere in the " + (unconfirmed + 1) + " messages up to byte " + origin.position());
    }
  }

  private void warnOfBranch(Ledger branch, Origin origin, Verdict verdict) {
    if (verdict == Verdict.NEW) {
      warnings.accept(
          "From byte "
              + origin.position()
              + " the input differs from what channel "
              + origin.channel().name()
              + " already holds. Those rows stay, and what is new goes on as channel "
              + branch.channel.name()
              + ".");
    }
  }

  private static void addDeadLetter(Ledger ledger, Origin origin, String reason, byte[] raw) {
    Event letter =
        new Event(EventTable.DEAD_LETTERS)
            .set(Column.REASON, reason)
            .set(Column.RAW, Arrays.copyOf(raw, Math.min(raw.length, MAX_RAW_BYTES)));
    if (origin.position() != Origin.UNKNOWN) {
      letter.set(Column.POSITION, origin.position());
    }

    if (origin.sequence() != Origin.UNKNOWN) {
      letter.set(Column.SEQUENCE, origin.sequence());
    }

    ledger.tally.unreadable++;
    ledger.addAccount(letter);
  }

  private void commitIfDue() {
    if (destination.isDue()) {
      closeRanges();
      destination.startCommit();
    }
  }

  private void closeRanges() {
    for (Ledger ledger : ledgers.all()) {
      committed.add(ledger.closeRange());
    }
  }
}
