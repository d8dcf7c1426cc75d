package io.tapelake.reconciliation;

import java.time.LocalDate;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Parts of sentences. */
final class Words {
  private Words() {}

  static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String channel(String name, @Nullable LocalDate day) {
    return (name.isEmpty() ? "No channel" : "Channel " + name) + (day == null ? "" : " on " + day);
  }

  static String firstLine(Exception cause) {
    return Objects.toString(cause.getMessage(), cause.getClass().getSimpleName())
        .lines()
        .findFirst()
        .orElse("")
        .replaceAll("\\.$", "");
  }
}
