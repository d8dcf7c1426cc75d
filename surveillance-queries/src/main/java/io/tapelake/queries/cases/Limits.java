package io.tapelake.queries.cases;

import io.tapelake.events.TapelakeException;
import java.util.List;

/** What a case may hold. Each method returns what it has checked. */
final class Limits {
  static final int LINE = 256;
  static final int NOTE = 20_000;
  static final int ALERTS = 1_000;

  private Limits() {}

  static String line(String what, String text) {
    if (text.chars().anyMatch(Character::isISOControl)) {
      throw new TapelakeException("Cannot use the " + what + ": it has a control character.");
    }

    return text(what, text, LINE);
  }

  static String note(String what, String text) {
    return text(what, text, NOTE);
  }

  /** Drops repeats. */
  static List<String> alerts(List<String> ids) {
    List<String> distinct = ids.stream().distinct().toList();
    if (distinct.isEmpty() || distinct.size() > ALERTS) {
      throw new TapelakeException(
          "Cannot put %d alerts in a case: it takes 1 to %d.".formatted(distinct.size(), ALERTS));
    }

    distinct.forEach(id -> line("alert id", id));
    return distinct;
  }

  private static String text(String what, String text, int most) {
    if (text.isBlank()) {
      throw new TapelakeException("Cannot use the " + what + ": it is empty.");
    }

    if (text.length() > most) {
      throw new TapelakeException(
          "Cannot use the %s: it is longer than %d characters.".formatted(what, most));
    }

    return text;
  }
}
