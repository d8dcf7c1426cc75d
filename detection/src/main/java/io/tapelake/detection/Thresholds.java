package io.tapelake.detection;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rules' thresholds, by instrument group. Immutable. To send it to another process, send the
 * text that it was parsed from.
 *
 * <pre>
 * spoofing.size-ratio = 2.5
 * group.futures.symbols = ES*, NQH6
 * group.futures.spoofing.size-ratio = 4
 * </pre>
 */
public final class Thresholds {
  private static final Pattern GROUP_KEY = Pattern.compile("group\\.([A-Za-z0-9_-]+)\\.(.+)");
  private static final String SYMBOLS = "symbols";

  private final Parameters general;

  // By symbol, or by prefix followed by a star.
  private final Map<String, Parameters> groups;

  private Thresholds(Parameters general, Map<String, Parameters> groups) {
    this.general = general;
    this.groups = groups;
  }

  public static Thresholds defaults() {
    return parse("", "the defaults");
  }

  /** Reads a properties file in UTF-8. */
  public static Thresholds load(Path file) {
    try {
      return parse(Files.readString(file), file.toString());
    } catch (IOException e) {
      throw new TapelakeException("Cannot read thresholds from " + file + ": " + e, e);
    }
  }

  /**
   * Reads the text of a properties file.
   *
   * @param origin where the text came from, for messages
   * @throws TapelakeException at an unknown or repeated key, or a value out of range
   */
  public static Thresholds parse(String text, String origin) {
    try {
      return of(entries(text));
    } catch (IllegalArgumentException | IOException e) {
      throw new TapelakeException(
          "Cannot read thresholds from " + origin + ": " + e.getMessage(), e);
    }
  }

  /** The symbol's own group, else that of its longest prefix, else the general thresholds. */
  Parameters of(String symbol) {
    Parameters found = groups.get(symbol);
    for (int length = symbol.length(); found == null && length >= 0; length--) {
      found = groups.get(symbol.substring(0, length) + "*");
    }

    return found == null ? general : found;
  }

  private static Thresholds of(Map<String, String> entries) {
    Map<Parameter, BigDecimal> general = new EnumMap<>(Parameter.class);
    Map<String, Map<Parameter, BigDecimal>> overrides = new TreeMap<>();
    entries.forEach(
        (key, value) -> {
          Matcher group = GROUP_KEY.matcher(key);
          if (!group.matches()) {
            put(general, key, key, value);
            return;
          }

          Map<Parameter, BigDecimal> values =
              overrides.computeIfAbsent(group.group(1), name -> new EnumMap<>(Parameter.class));
          if (!group.group(2).equals(SYMBOLS)) {
            put(values, key, group.group(2), value);
          }
        });

    Map<String, Parameters> groups = new HashMap<>();
    overrides.forEach(
        (name, values) -> {
          general.forEach(values::putIfAbsent);
          Parameters parameters = new Parameters(name, values);
          String key = "group." + name + "." + SYMBOLS;
          for (String listed : entries.getOrDefault(key, "").split(",", -1)) {
            String symbol = listed.strip();
            if (!symbol.matches("[^*]+\\*?|\\*")) {
              throw new IllegalArgumentException(
                  key + " must list symbols, or prefixes such as ES*, parted by commas");
            }

            Parameters other = groups.put(symbol, parameters);
            if (other != null && !other.group().equals(name)) {
              throw new IllegalArgumentException(
                  symbol + " is in both of the groups " + other.group() + " and " + name);
            }
          }
        });
    return new Thresholds(new Parameters("default", general), groups);
  }

  private static void put(Map<Parameter, BigDecimal> values, String key, String name, String text) {
    List<Parameter> known = new ArrayList<>(List.of(Parameter.values()));
    known.sort(Comparator.comparingInt(parameter -> distance(name, parameter.key())));
    Parameter nearest = known.get(0);
    if (!nearest.key().equals(name)) {
      throw new IllegalArgumentException(
          "there is no key " + key + ". The nearest is " + nearest.key());
    }

    values.put(nearest, nearest.parse(key, text.strip()));
  }

  private static Map<String, String> entries(String text) throws IOException {
    Map<String, String> entries = new TreeMap<>();
    // Properties would let the later of two lines win in silence.
    new Properties() {
      @Override
      public synchronized Object put(Object key, Object value) {
        if (entries.put((String) key, (String) value) != null) {
          throw new IllegalArgumentException(key + " is given twice");
        }

        return value;
      }
    }.load(new StringReader(text.startsWith("\uFEFF") ? text.substring(1) : text));
    return entries;
  }

  /** Levenshtein's distance. */
  private static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int above = row[j];
        int swap = i > 0 && a.charAt(i - 1) == b.charAt(j - 1) ? diagonal : diagonal + 1;
        row[j] = i == 0 ? j : Math.min(swap, Math.min(above, row[j - 1]) + 1);
        diagonal = above;
      }
    }

    return row[b.length()];
  }
}
