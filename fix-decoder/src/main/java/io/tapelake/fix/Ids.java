package io.tapelake.fix;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells ids from what senders put in a required field when they have none. */
final class Ids {
  private static final Set<String> PLACEHOLDERS =
      Set.of("", "0", "-1", "NONE", "NA", "N/A", "[N/A]", "NULL", "UNKNOWN");
  private static final int LONGEST_PLACEHOLDER = "UNKNOWN".length();

  private Ids() {}

  static boolean isReal(@Nullable String id) {
    return id != null
        && (id.length() > LONGEST_PLACEHOLDER
            || !PLACEHOLDERS.contains(id.toUpperCase(Locale.ROOT)));
  }

  static @Nullable String realOrNull(@Nullable String id) {
    return isReal(id) ? id : null;
  }
}
