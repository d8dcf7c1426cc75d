package io.tapelake.deploy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Guesses which key a misspelt one was meant to be. */
final class Spelling {
  private static final int LONGEST_KEY = 200;

  private Spelling() {}

  static Optional<String> nearestKey(String written) {
    if (written.length() > LONGEST_KEY) {
      return Optional.empty();
    }

    String lower = written.toLowerCase(Locale.ROOT);
    List<String> known = new ArrayList<>(List.of(Key.OUTSIDE_KAFKA, Key.OUTSIDE_CATALOG));
    for (Key key : Key.values()) {
      known.add(key.text());
    }

    String lastLevel = lower.substring(lower.lastIndexOf('.') + 1);
    return nearest(written, known)
        .or(() -> withNearestPrefix(written))
        .or(() -> known.stream().filter(key -> key.endsWith("." + lastLevel)).findFirst());
  }

  /** The closest of some names, if it is close enough to be what was meant. */
  static Optional<String> nearest(String written, List<String> known) {
    if (written.length() > LONGEST_KEY) {
      return Optional.empty();
    }

    String lower = written.toLowerCase(Locale.ROOT);
    return known.stream()
        .min(Comparator.comparingInt(key -> distance(lower, key)))
        .filter(key -> distance(lower, key) <= Math.max(2, lower.length() / 4));
  }

  private static Optional<String> withNearestPrefix(String written) {
    int end = written.indexOf('.', written.indexOf('.') + 1) + 1;
    return Key.PREFIXES.stream()
        .filter(prefix -> end < written.length())
        .filter(prefix -> distance(written.substring(0, end), prefix) <= 2)
        .findFirst()
        .map(prefix -> prefix + written.substring(end));
  }

  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }

    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }

    return row[to.length()];
  }
}
