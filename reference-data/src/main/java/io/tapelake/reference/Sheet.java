package io.tapelake.reference;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** The table in a CSV text: finds its separator and its header, and gives the rows below. */
final class Sheet {
  static final int MAX_LINES = 500_000;
  static final int MAX_LINE_CHARACTERS = 1 << 16;
  static final int HEADER_LINES = 50;

  private static final String SEPARATORS = ",;\t|";
  private static final Pattern HINT = Pattern.compile("(?i)\"?sep=([,;\t|:^~])");

  private final ReferenceKind kind;
  private final String text;
  private final Header header;
  private final Map<Field, Integer> columns = new EnumMap<>(Field.class);
  private final List<String> ignored = new ArrayList<>();

  private record Header(int line, int offset, char separator, List<String> cells, int known) {
    boolean beats(Header other) {
      return known > other.known || (known == other.known && cells.size() > other.cells.size());
    }
  }

  Sheet(ReferenceKind kind, String text) {
    this.kind = kind;
    this.text = text;
    if (text.isBlank()) {
      throw new Refusal("it is empty");
    }

    requireWithinLimits(text);
    this.header = findHeader(kind, text);
    for (int i = 0; i < header.cells.size(); i++) {
      String heading = Cell.strip(header.cells.get(i));
      Field field = kind.field(heading);
      Integer earlier = field == null ? null : columns.put(field, i);
      if (earlier != null) {
        throw Refusal.atLine(
            header.line,
            "the columns %s and %s mean the same. Remove or rename one"
                .formatted(Refusal.quote(header.cells.get(earlier)), Refusal.quote(heading)));
      }

      if (field == null && !heading.isEmpty()) {
        ignored.add(heading);
      }
    }
  }

  /** The headings that name no field. */
  List<String> ignored() {
    return List.copyOf(ignored);
  }

  /** Gives each row's cells that are not empty. */
  void forEachRow(Consumer<Map<Field, Cell>> rows) {
    int line = header.line;
    try (CSVParser parser = parser(text.substring(header.offset), header.separator)) {
      Iterator<CSVRecord> records = parser.iterator();
      while (records.hasNext()) {
        List<String> cells = records.next().toList();
        if (line > header.line && isData(line, cells)) {
          rows.accept(row(line, cells));
        }

        line = header.line + (int) parser.getCurrentLineNumber();
      }
    } catch (IOException | UncheckedIOException e) {
      throw Refusal.atLine(
          line,
          "a quote is not closed, or text follows it. Write a quote inside a value as two quotes");
    }
  }

  private boolean isData(int line, List<String> cells) {
    long filled = cells.stream().filter(cell -> !Cell.strip(cell).isEmpty()).count();
    if (filled == 0 || (filled == 1 && cells.get(0).startsWith("# "))) {
      return false;
    }

    int keyColumn = Objects.requireNonNull(columns.get(kind.key()));
    if (keyColumn >= cells.size() || kind.field(cells.get(keyColumn)) == null) {
      return true;
    }

    // Joined exports and printed reports repeat the header.
    List<Field> fields = fields(kind, cells);
    if (fields.equals(fields(kind, header.cells))) {
      return false;
    }

    if (fields.size() > 1 && fields.contains(kind.key())) {
      throw Refusal.atLine(line, "it is a header with other columns. Load each table by itself");
    }

    return true;
  }

  private static List<Field> fields(ReferenceKind kind, List<String> headings) {
    return headings.stream().map(kind::field).filter(Objects::nonNull).toList();
  }

  private Map<Field, Cell> row(int line, List<String> cells) {
    int width = header.cells.size();
    while (Cell.strip(header.cells.get(width - 1)).isEmpty()) {
      width--;
    }

    for (int i = width; i < cells.size(); i++) {
      if (!Cell.strip(cells.get(i)).isEmpty()) {
        throw Refusal.atLine(
            line,
            Refusal.quote(cells.get(i))
                + " is beyond the last heading. Put quotes around a value that holds the"
                + " separator, or give the column a heading");
      }
    }

    if (cells.size() == 1 && width > 1) {
      throw Refusal.atLine(
          line,
          "%s is one value where the header has %d. Remove the line, or use the header's separator"
              .formatted(Refusal.quote(cells.get(0)), width));
    }

    Map<Field, Cell> row = new EnumMap<>(Field.class);
    columns.forEach(
        (field, at) -> {
          Cell cell = Cell.of(line, field, at < cells.size() ? cells.get(at) : "");
          if (!cell.text().isEmpty() || field == kind.key()) {
            row.put(field, cell);
          }
        });
    return row;
  }

  /** The first line that names the key and another field or, failing that, the key alone. */
  private static Header findHeader(ReferenceKind kind, String text) {
    Matcher hint = HINT.matcher(text);
    String separators = hint.lookingAt() ? Objects.requireNonNull(hint.group(1)) : SEPARATORS;
    Header best = null;
    int offset = 0;
    for (int line = 1; line <= HEADER_LINES && offset < text.length(); line++) {
      String rest = text.substring(offset, Math.min(text.length(), offset + MAX_LINE_CHARACTERS));
      for (int i = 0; i < separators.length(); i++) {
        char separator = separators.charAt(i);
        List<String> cells = firstRecord(rest, separator);
        List<Field> fields = fields(kind, cells);
        Header header = new Header(line, offset, separator, cells, fields.size());
        if (fields.contains(kind.key()) && (best == null || header.beats(best))) {
          best = header;
        }
      }

      if (best != null && best.known > 1) {
        return best;
      }

      int end = text.indexOf('\n', offset);
      offset = end < 0 ? text.length() : end + 1;
    }

    if (best == null) {
      throw new Refusal(
          "none of its first %d lines is a header with the column %s. The columns of %s are %s"
              .formatted(
                  HEADER_LINES,
                  kind.key().columnName(),
                  kind,
                  kind.readable().stream()
                      .map(Field::columnName)
                      .collect(Collectors.joining(", "))));
    }

    return best;
  }

  private static List<String> firstRecord(String text, char separator) {
    try (CSVParser parser = parser(text, separator)) {
      Iterator<CSVRecord> records = parser.iterator();
      return records.hasNext() ? records.next().toList() : List.of();
    } catch (IOException | UncheckedIOException e) {
      // A title need not be CSV.
      return List.of();
    }
  }

  private static CSVParser parser(String text, char separator) throws IOException {
    return CSVFormat.RFC4180
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .get()
        .parse(new StringReader(text));
  }

  private static void requireWithinLimits(String text) {
    int line = 1;
    for (int start = 0; start < text.length(); line++) {
      if (line > MAX_LINES) {
        throw new Refusal("it has more than " + MAX_LINES + " lines. Split it");
      }

      int found = text.indexOf('\n', start);
      int end = found < 0 ? text.length() : found;
      if (end - start > MAX_LINE_CHARACTERS) {
        throw Refusal.atLine(
            line, "it is longer than " + MAX_LINE_CHARACTERS + " characters. Use several rows");
      }

      start = end + 1;
    }
  }
}
