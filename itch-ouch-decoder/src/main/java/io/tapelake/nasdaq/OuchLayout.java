package io.tapelake.nasdaq;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The fields of one OUCH message, after its type.
 *
 * @param shortest the size without an optional last field and without an appendage
 * @param size the size with all fields, and without an appendage
 */
record OuchLayout(List<Field> fields, int shortest, int size, Appendage appendage) {
  /** Whether a 2-byte length and tagged elements follow the fields. */
  enum Appendage {
    NEVER,
    OPTIONAL,
    REQUIRED
  }

  /**
   * One field.
   *
   * @param kind a for text, u for a number, p for a price and s for a signed price
   */
  record Field(String name, char kind, int size) {
    /** Reads {@code name:a14}. */
    static Field parse(String word) {
      int colon = word.indexOf(':');
      return new Field(
          word.substring(0, colon),
          word.charAt(colon + 1),
          Integer.parseInt(word.substring(colon + 2)));
    }
  }

  /**
   * Reads layouts that end in semicolons: a letter, then fields. {@code ?} comes before an optional
   * field; {@code +} is an appendage and {@code *} an optional one.
   */
  static Map<Integer, OuchLayout> parse(String header, String table) {
    Map<Integer, OuchLayout> layouts = new HashMap<>();
    for (String line : table.strip().split(";\\s*", 0)) {
      layouts.put((int) line.charAt(0), of(header + line.substring(1)));
    }

    return Map.copyOf(layouts);
  }

  private static OuchLayout of(String words) {
    List<Field> fields = new ArrayList<>();
    Appendage appendage = Appendage.NEVER;
    int size = 1;
    int shortest = 0;
    for (String word : words.strip().split("\\s+", -1)) {
      switch (word) {
        case "?" -> shortest = size;
        case "+" -> appendage = Appendage.REQUIRED;
        case "*" -> appendage = Appendage.OPTIONAL;
        default -> {
          Field field = Field.parse(word);
          fields.add(field);
          size += field.size();
        }
      }
    }

    return new OuchLayout(List.copyOf(fields), shortest == 0 ? size : shortest, size, appendage);
  }

  /** Why a message of this type does not have this layout, or null if it does. */
  @Nullable String fault(Slice message) {
    int length = message.length();
    boolean bare = appendage != Appendage.REQUIRED && (length == size || length == shortest);
    if (!bare && (appendage == Appendage.NEVER || length < size + 2)) {
      return appendage == Appendage.REQUIRED
          ? "has at least " + (size + 2) + " bytes"
          : "has " + (shortest == size ? "" : shortest + " or ") + size + " bytes";
    }

    if (!bare && !appendageFits(message)) {
      return "has an appendage at byte " + size + " that fills the rest";
    }

    // Other venues' messages can have the same sizes, but they have numbers where Nasdaq has text.
    int at = 1;
    for (Field field : fields) {
      boolean checked = field.kind() == 'a' && field.name().endsWith("token");
      if (checked && !message.isPrintable(at, field.size())) {
        return "has a token of 14 printable characters at byte " + at;
      }

      at += field.size();
    }

    return null;
  }

  private boolean appendageFits(Slice message) {
    int at = size + 2;
    while (at < message.length() && message.u8(at) > 0) {
      at += 1 + message.u8(at);
    }

    return at == message.length() && message.u16(size) == at - size - 2;
  }
}
