package io.tapelake.withdrawal;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user names: a file, perhaps only in one channel or on one day, or all of a channel.
 *
 * @param file as it was loaded; it need not exist any more
 * @param date the channel's day. Without it and without a file, the channel must have none
 */
public record Request(
    @Nullable Path file,
    @Nullable String channel,
    @Nullable LocalDate date,
    Set<Consent> consents) {
  /** The ways in which a withdrawal may be wider than the user is likely to expect. */
  public enum Consent {
    /** The path was loaded several times, into different channels or days. */
    ALL_LOADS,
    /** Other inputs skipped messages because these had them. */
    WITH_DEPENDENTS
  }

  public Request {
    if (file == null && channel == null) {
      throw new IllegalArgumentException("Cannot withdraw without a file or a channel");
    }

    file = file == null ? null : file.toAbsolutePath().normalize();
    consents = Set.copyOf(consents);
  }

  /** As a shell takes them. Requests with the same arguments finish one another's work. */
  String arguments() {
    List<String> words = new ArrayList<>();
    if (file != null) {
      words.add(quoted(file.toString()));
    }

    if (channel != null) {
      words.add("--channel " + quoted(channel));
    }

    if (date != null) {
      words.add("--date " + date);
    }

    return String.join(" ", words);
  }

  private static String quoted(String word) {
    return word.matches("[A-Za-z0-9_./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
