package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is particular to trade capture reports, which amend each other by report id. */
final class TradeReports {
  private static final int REMEMBERED = 100_000;

  private final Map<Long, String> execIdsByReport = new LinkedHashMap<>();

  static boolean hasOwnSide(Message message, List<int[]> sides) {
    return sides.stream().anyMatch(side -> isOwnSide(message, side));
  }

  /** The counterparty's side names neither an order nor an account. */
  static boolean isOwnSide(Message message, int[] side) {
    for (int field : side) {
      int tag = message.tag(field);
      if ((tag == Tags.CL_ORD_ID || tag == Tags.ORDER_ID || tag == Tags.ACCOUNT)
          && Ids.isReal(message.text(field))) {
        return true;
      }
    }

    return false;
  }

  /** Gives the event an {@code exec_id}, and an amendment the {@code exec_id} that it amends. */
  void read(Fields fields, Header header, EventType type) {
    Event event = fields.event();
    boolean hasExecId = event.has(Column.EXEC_ID);
    fields.guess(Column.EXEC_ID, Tags.TRADE_REPORT_ID);
    fields.guess(Column.EXEC_ID, Tags.TRADE_ID);
    String execId = event.string(Column.EXEC_ID);
    if ((type == EventType.BUST || type == EventType.CORRECTION)
        && !event.has(Column.REF_EXEC_ID)) {
      event.set(
          Column.REF_EXEC_ID, execIdsByReport.get(key(fields, header, Tags.TRADE_REPORT_REF_ID)));
      if (!hasExecId) {
        fields.guess(Column.REF_EXEC_ID, Tags.TRADE_REPORT_REF_ID);
      }

      if (!event.has(Column.REF_EXEC_ID)) {
        event.set(Column.REF_EXEC_ID, execId);
      }
    }

    if (execId != null && fields.has(Tags.TRADE_REPORT_ID)) {
      execIdsByReport.put(key(fields, header, Tags.TRADE_REPORT_ID), execId);
      if (execIdsByReport.size() > REMEMBERED) {
        execIdsByReport.remove(execIdsByReport.keySet().iterator().next());
      }
    }
  }

  private static long key(Fields fields, Header header, int tag) {
    long session = Fingerprints.chain(Fingerprints.chain(0, header.sender()), header.target());
    return Fingerprints.chain(
        Fingerprints.chain(session, fields.peek(Tags.SIDE)), fields.peek(tag));
  }
}
