package io.tapelake.reconciliation;

import java.time.LocalDate;
import java.util.List;

/**
 * The result for one channel on one day. The counts of messages, {@code events} and {@code
 * receiptDigest} come from receipts, without those of withdrawn loads.
 *
 * @param received the sum of the next five
 * @param rows how many of {@code orders} or {@code market_data} were found, in the table or on
 *     their way to it
 * @param inKafka those of the rows that were still on their way
 * @param missing messages that gaps leave out, less those that came later
 * @param withdrawn messages of withdrawn loads
 */
public record ChannelDay(
    String channel,
    LocalDate day,
    long received,
    long stored,
    long duplicates,
    long deadLetters,
    long session,
    long other,
    long events,
    long rows,
    long inKafka,
    long receiptDigest,
    long rowDigest,
    long missing,
    long withdrawn,
    List<Difference> differences) {
  /** The worst that was found. */
  public enum Verdict {
    OK,
    /** All that was received has been withdrawn, and is gone. */
    WITHDRAWN,
    /** Nothing is lost, but the archive job has stopped short of it. */
    WAITING,
    /** All that arrived is stored, but some messages never arrived. */
    GAP,
    DIFFERENT
  }

  public ChannelDay {
    differences = List.copyOf(differences);
  }

  public Verdict verdict() {
    Verdict worst = received == 0 && withdrawn > 0 ? Verdict.WITHDRAWN : Verdict.OK;
    for (Difference difference : differences) {
      Verdict verdict =
          switch (difference.kind()) {
            case WAITING -> Verdict.WAITING;
            case GAP -> Verdict.GAP;
            case FILE, ROWS, RECEIPTS, WITHDRAWAL, FILL -> Verdict.DIFFERENT;
          };
      worst = verdict.compareTo(worst) > 0 ? verdict : worst;
    }

    return worst;
  }
}
