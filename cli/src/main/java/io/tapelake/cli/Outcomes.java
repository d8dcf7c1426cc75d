package io.tapelake.cli;

import io.tapelake.events.channels.Counts;
import io.tapelake.ingest.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells the user what came of a file. */
final class Outcomes {
  static final List<String> COLUMNS =
      List.of(
          "file",
          "read",
          "stored",
          "flagged",
          "unreadable",
          "already_loaded",
          "duplicates",
          "session",
          "other",
          "rows");

  private Outcomes() {}

  static List<@Nullable Object> row(Path file, Counts counts) {
    return List.of(
        file.toString(),
        counts.read(),
        counts.stored(),
        counts.flagged(),
        counts.unreadable(),
        counts.alreadyLoaded(),
        counts.duplicates(),
        counts.session(),
        counts.other(),
        counts.events());
  }

  static void warn(Terminal terminal, Path file, Outcome outcome) {
    if (!outcome.flags().isEmpty()) {
      terminal.say(
          file
              + ": Flagged: "
              + outcome.flags().entrySet().stream()
                  .map(flag -> flag.getValue() + " " + flag.getKey())
                  .collect(Collectors.joining(", "))
              + ".");
    }

    outcome.reasons().forEach(reason -> terminal.say(file + ": " + reason));
    long more = outcome.counts().unreadable() - outcome.reasons().size();
    if (more > 0) {
      terminal.say(file + ": Cannot read " + more + " more.");
    }

    if (outcome.counts().missing() > 0) {
      terminal.say(
          file + ": Messages missing from its sequence: " + outcome.counts().missing() + ".");
    }
  }
}
