package io.tapelake.detection;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.regex.Pattern;

/** Reads a {@code CANCEL} event. */
final class Cancels {
  private static final Pattern INVOLUNTARY =
      Pattern.compile("(?i)disconnect|connection los|\\bkill|\\bhalt|self.?(match|trade)|expired");

  private Cancels() {}

  /** In OUCH a cancel may leave some of the order. In FIX, LeavesQty may just be stale. */
  static boolean isPartial(Event event) {
    return Rows.number(event, Column.LEAVES_QUANTITY, 0) > 0
        && !Rows.text(event, Column.PROTOCOL).startsWith("FIX")
        && !"CANCELED".equals(event.string(Column.ORDER_STATUS));
  }

  /** Whether anything shows that the order's owner did not choose it. */
  static boolean isInvoluntary(Event event) {
    String reason = event.string(Column.CANCEL_REASON);
    String text = event.string(Column.TEXT);
    String initiator = event.string(Column.INITIATOR);
    // The text of an answer to a request may be the sender's own, so it proves nothing.
    return "VENUE".equals(initiator)
        || (reason != null && !reason.equals("USER_REQUESTED"))
        || (initiator == null && text != null && INVOLUNTARY.matcher(text).find());
  }
}
