package io.tapelake.fix;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
  private static final int CONTRA_TRADER = 37;

  // Of the roles that can fill one column, the best comes first.
  private static final Choice[] CHOICES = {
    new Choice(Column.ACCOUNT, 24),
    new Choice(Column.CLIENT_ID, 3),
    new Choice(Column.CLIENT_ID, 5),
    new Choice(Column.FIRM, 1),
    new Choice(Column.FIRM, 7),
    new Choice(Column.FIRM, 13),
    new Choice(Column.TRADER, 11),
    new Choice(Column.TRADER, 12),
    new Choice(Column.TRADER, 36),
    new Choice(Column.DESK, 76)
  };

  private record Choice(Column column, int role) {}

  private record Group(
      int count,
      int id,
      int source,
      int role,
      int subCount,
      int subId,
      int subType,
      int qualifier) {}

  private record Party(String id, int role, boolean algorithm) {}

  /** A role's number, if it is a standard one, and the keys in {@code extra} of its party. */
  private record Role(int number, String key, String sourceKey, String qualifierKey) {
    private static final int STANDARD_ROLES = 200;
    private static final Map<String, Role> STANDARD = new HashMap<>();

    static {
      for (int number = 0; number < STANDARD_ROLES; number++) {
        STANDARD.put(Integer.toString(number), of(number, "party." + number));
      }
    }

    static Role of(String code) {
      Role role = STANDARD.get(code);
      return role == null ? of(-1, "party." + code) : role;
    }

    private static Role of(int number, String key) {
      return new Role(number, key, key + ".source", key + ".qualifier");
    }
  }

  private Parties() {}

  static void read(Fields fields) {
    List<Party> parties = new ArrayList<>();
    read(fields, PARTIES, parties);
    read(fields, ROOT_PARTIES, parties);
    fields.text(Column.ACCOUNT, Tags.ACCOUNT);
    if (!parties.isEmpty()) {
      choose(fields.event(), parties);
    }

    fields.text(Column.CLIENT_ID, Tags.CLIENT_ID);
    fields.text(Column.FIRM, Tags.EXEC_BROKER);
  }

  private static void choose(Event event, List<Party> parties) {
    for (Choice choice : CHOICES) {
      for (int i = 0; i < parties.size(); i++) {
        Party party = parties.get(i);
        if (party.role() == choice.role() && !party.algorithm() && !event.has(choice.column())) {
          event.set(choice.column(), party.id());
        }
      }
    }

    for (Party party : parties) {
      if (party.algorithm() && party.role() != CONTRA_TRADER && !event.has(Column.ALGO_ID)) {
        event.set(Column.ALGO_ID, party.id());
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
    Role role = Role.of(takeCode(fields, group.role(), from, to));
    boolean algorithm = false;
    String id = fields.keepAt(from, role.key());
    for (int at = from + 1; at < to; at++) {
      int tag = fields.tagAt(at);
      if (tag == group.source()) {
        fields.keepAt(at, role.sourceKey());
      } else if (tag == group.qualifier()) {
        algorithm = fields.keepAt(at, role.qualifierKey()).equals(ALGORITHM_QUALIFIER);
      } else if (tag == group.subCount()) {
        fields.dropAt(at);
      } else if (tag == group.subId()) {
        int end = next(fields, group.subId(), at + 1, to);
        fields.keepAt(at, role.key() + ".sub." + takeCode(fields, group.subType(), at, end));
      }
    }

    return new Party(id, role.number(), algorithm);
  }

  /** Takes an entry's code for use in a key. One that is absent or unfit for that reads as "?". */
  static String takeCode(Fields fields, int tag, int from, int to) {
    int at = next(fields, tag, from, to);
    String code = at < to ? fields.textAt(at) : "";
    if (!isCode(code)) {
      return "?";
    }

    fields.dropAt(at);
    return code;
  }

  private static boolean isCode(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!Syntax.isDigit(text.charAt(i))) {
        return false;
      }
    }

    return !text.isEmpty() && text.length() <= 9;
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
