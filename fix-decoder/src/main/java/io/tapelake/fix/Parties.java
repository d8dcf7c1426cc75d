package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.List;

/**
 * Who traded. An entry runs from its id to the next id, so a custom tag inside one does no harm.
 * Every party is also kept in {@code extra}, as {@code party.ROLE}.
 */
final class Parties {
  private static final Group PARTIES =
      new Group(Tags.NO_PARTIES, 448, 447, 452, 802, 523, 803, 2376);
  private static final Group ROOT_PARTIES =
      new Group(Tags.NO_ROOT_PARTIES, 1117, 1118, 1119, 1120, 1121, 1122, 2388);
  private static final String ALGORITHM_QUALIFIER = "22";
  private static final String CONTRA_TRADER = "37";

  private record Group(
      int count,
      int id,
      int source,
      int role,
      int subCount,
      int subId,
      int subType,
      int qualifier) {}

  private record Party(String id, String role, boolean algorithm) {}

  private Parties() {}

  static void read(Fields fields) {
    List<Party> parties = new ArrayList<>();
    read(fields, PARTIES, parties);
    read(fields, ROOT_PARTIES, parties);
    Event event = fields.event();
    fields.text(Column.ACCOUNT, Tags.ACCOUNT);
    choose(event, Column.ACCOUNT, parties, "24");
    choose(event, Column.CLIENT_ID, parties, "3", "5");
    fields.text(Column.CLIENT_ID, Tags.CLIENT_ID);
    choose(event, Column.FIRM, parties, "1", "7", "13");
    fields.text(Column.FIRM, Tags.EXEC_BROKER);
    choose(event, Column.TRADER, parties, "11", "12", "36");
    choose(event, Column.DESK, parties, "76");
    for (Party party : parties) {
      if (party.algorithm() && !party.role().equals(CONTRA_TRADER) && !event.has(Column.ALGO_ID)) {
        event.set(Column.ALGO_ID, party.id());
      }
    }
  }

  private static void choose(Event event, Column column, List<Party> parties, String... roles) {
    for (String role : roles) {
      for (Party party : parties) {
        if (party.role().equals(role) && !party.algorithm() && !event.has(column)) {
          event.set(column, party.id());
        }
      }
    }
  }

  private static void read(Fields fields, Group group, List<Party> parties) {
    if (!fields.has(group.id()) && !fields.has(group.count())) {
      return;
    }

    int entries = 0;
    int at = next(fields, group.id(), 0, fields.size());
    while (at < fields.size()) {
      int end = next(fields, group.id(), at + 1, fields.size());
      Party party = entry(fields, group, at, end);
      if (!party.id().isEmpty()) {
        parties.add(party);
      }

      entries++;
      at = end;
    }

    fields.checkCount(group.count(), entries);
  }

  private static Party entry(Fields fields, Group group, int from, int to) {
    String role = takeCode(fields, group.role(), from, to);
    String key = "party." + role;
    boolean algorithm = false;
    fields.keepAt(from, key);
    for (int at = from + 1; at < to; at++) {
      int tag = fields.tagAt(at);
      if (tag == group.source()) {
        fields.keepAt(at, key + ".source");
      } else if (tag == group.qualifier()) {
        algorithm = fields.textAt(at).equals(ALGORITHM_QUALIFIER);
        fields.keepAt(at, key + ".qualifier");
      } else if (tag == group.subCount()) {
        fields.dropAt(at);
      } else if (tag == group.subId()) {
        int end = next(fields, group.subId(), at + 1, to);
        fields.keepAt(at, key + ".sub." + takeCode(fields, group.subType(), at, end));
      }
    }

    return new Party(fields.textAt(from), role, algorithm);
  }

  /** Takes an entry's code for use in a key. One that is absent or unfit for that reads as "?". */
  static String takeCode(Fields fields, int tag, int from, int to) {
    int at = next(fields, tag, from, to);
    String code = at < to ? fields.textAt(at) : "";
    if (code.isEmpty() || code.length() > 9 || !code.chars().allMatch(Syntax::isDigit)) {
      return "?";
    }

    fields.dropAt(at);
    return code;
  }

  /** The first place in the range with this tag, or the range's end. */
  static int next(Fields fields, int tag, int from, int to) {
    int at = from;
    while (at < to && fields.tagAt(at) != tag) {
      at++;
    }

    return at;
  }
}
