package io.tapelake.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;

/** Reference files and their entries as text. */
final class Csv {
  private Csv() {}

  static ReferenceFile read(ReferenceKind kind, String text) {
    return read(kind, text, CsvOptions.DETECT);
  }

  static ReferenceFile read(ReferenceKind kind, String text, CsvOptions options) {
    return ReferenceFile.parse(kind, "in.csv", text.getBytes(UTF_8), options);
  }

  static List<String> describe(Map<String, List<Entry>> timelines) {
    return timelines.values().stream().flatMap(List::stream).map(Csv::describe).toList();
  }

  private static String describe(Entry entry) {
    return "%s %s..%s %s"
        .formatted(
            entry.key(),
            entry.from() == Entry.EARLIEST ? "" : LocalDate.ofEpochDay(entry.from()),
            entry.to() == Entry.LATEST ? "" : LocalDate.ofEpochDay(entry.to()),
            entry.values());
  }
}
