package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The replace and the cancel that one order's stored rows, in any order, leave unanswered. */
final class OpenRequests {
  private Moment proposed = Moment.NEVER;
  private Moment answered = Moment.NEVER;
  private Moment cancelAsked = Moment.NEVER;
  private Moment refused = Moment.NEVER;
  private @Nullable String proposalId;
  private @Nullable String answerId;
  private Terms proposedTerms = Terms.UNKNOWN;

  static boolean concerns(EventType type) {
    return switch (type) {
      case REPLACE_REQUEST, CANCEL_REQUEST, REPLACE, CANCEL_REJECT -> true;
      default -> false;
    };
  }

  void add(Event row, EventType type, Moment moment) {
    String id = Mention.clientOrderId(row.string(Column.CLIENT_ORDER_ID));
    if (type == EventType.REPLACE_REQUEST && moment.isAfter(proposed)) {
      this.proposed = moment;
      this.proposalId = id;
      this.proposedTerms = Terms.of(row);
    } else if (type == EventType.CANCEL_REQUEST && moment.isAfter(cancelAsked)) {
      this.cancelAsked = moment;
    } else if (!type.isRequest() && moment.isAfter(answered)) {
      this.answered = moment;
      this.answerId = id;
    }

    if (type == EventType.CANCEL_REJECT && moment.isAfter(refused)) {
      this.refused = moment;
    }
  }

  @Nullable String proposalId() {
    return Objects.equals(proposalId, answerId) || answered.isAfter(proposed) ? null : proposalId;
  }

  Terms proposedTerms() {
    return proposedTerms;
  }

  boolean isCancelPending() {
    return cancelAsked.isAfter(refused);
  }
}
