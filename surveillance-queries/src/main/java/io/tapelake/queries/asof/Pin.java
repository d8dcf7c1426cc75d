package io.tapelake.queries.asof;

import io.tapelake.events.TapelakeException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One commit of one table. Stored as {@code pins-v1:NAME=UUID/SNAPSHOT,...}.
 *
 * @param snapshotId null for the table before its first commit, stored as {@code none}
 */
record Pin(String tableUuid, @Nullable Long snapshotId) {
  private static final String PREFIX = "pins-v1:";
  private static final String NONE = "none";
  private static final Pattern ONE =
      Pattern.compile("([a-z0-9_]+)=([0-9a-f-]{36})/(none|-?[0-9]{1,19})");

  static String write(Map<String, Pin> pins) {
    return pins.entrySet().stream()
        .map(
            pin ->
                "%s=%s/%s"
                    .formatted(
                        pin.getKey(),
                        pin.getValue().tableUuid,
                        Objects.toString(pin.getValue().snapshotId, NONE)))
        .collect(Collectors.joining(",", PREFIX, ""));
  }

  static Map<String, Pin> parseAll(String text) {
    if (!text.startsWith(PREFIX)) {
      throw new TapelakeException(
          "Cannot read the pins: this release knows only those that start " + PREFIX);
    }

    Map<String, Pin> pins = new LinkedHashMap<>();
    for (String part : text.substring(PREFIX.length()).strip().split(",", -1)) {
      Matcher one = ONE.matcher(part);
      String refusal =
          "Cannot read the pins: '" + part + "' is not one table's NAME=UUID/SNAPSHOT.";
      try {
        if (!one.matches() || pins.containsKey(one.group(1))) {
          throw new TapelakeException(refusal);
        }

        Long id = one.group(3).equals(NONE) ? null : Long.valueOf(one.group(3));
        pins.put(one.group(1), new Pin(one.group(2), id));
      } catch (NumberFormatException e) {
        throw new TapelakeException(refusal, e);
      }
    }

    return pins;
  }
}
