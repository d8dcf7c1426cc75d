package io.tapelake.queries.named;

import io.tapelake.events.TapelakeException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An investigation to run for each closed day.
 *
 * @param title its name and arguments, as its stored results give them
 */
public record ScheduledQuery(
    String title, Investigation investigation, List<String> arguments, @Nullable ZoneId zone) {
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|[^\\s,\"])++|[,\"]");

  /**
   * Reads entries such as {@code cancels, client_activity client="A, B"}.
   *
   * @param folder where the paths of files start
   * @throws TapelakeException if one could not be run
   */
  public static List<ScheduledQuery> parseAll(String text, Path folder, @Nullable ZoneId zone) {
    Map<String, ScheduledQuery> entries = new LinkedHashMap<>();
    List<String> words = new ArrayList<>();
    Matcher word = WORD.matcher(text + ",");
    while (word.find()) {
      if (word.group().equals("\"")) {
        throw new TapelakeException("Cannot read the list: a quotation mark is not closed.");
      } else if (!word.group().equals(",")) {
        words.add(word.group());
      } else if (!words.isEmpty()) {
        ScheduledQuery entry = of(words, folder, zone);
        entries.put(entry.title(), entry);
        words.clear();
      }
    }

    return List.copyOf(entries.values());
  }

  Inquiry on(LocalDate day) {
    return investigation.with(arguments, day, zone);
  }

  private static ScheduledQuery of(List<String> words, Path folder, @Nullable ZoneId zone) {
    List<String> plain = words.stream().map(word -> word.replace("\"", "")).toList();
    Investigation investigation = Investigation.find(plain.get(0), folder);
    String title =
        Stream.concat(Stream.of(investigation.name()), words.stream().skip(1).sorted())
            .collect(Collectors.joining(" "));
    ScheduledQuery entry =
        new ScheduledQuery(title, investigation, plain.subList(1, plain.size()), zone);
    if (plain.stream().anyMatch(word -> word.matches("(?s)(date|from|to|at)=.*"))) {
      throw new TapelakeException(
          "Cannot schedule " + title + ": each closed day gives date, from, to and at.");
    }

    // So that a mistake shows now, and not when a day closes.
    Inquiry unused = entry.on(LocalDate.EPOCH);
    return entry;
  }
}
