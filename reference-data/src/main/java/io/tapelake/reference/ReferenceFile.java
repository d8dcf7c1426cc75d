package io.tapelake.reference;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV file of reference data that has been read whole, and found sound in itself. */
public final class ReferenceFile {
  static final int MAX_BYTES = 32 << 20;

  private static final Pattern TOTAL = Pattern.compile("(?i)(grand |sub)?totals?:?");

  private final ReferenceKind kind;
  private final String name;
  private final List<String> ignoredColumns;
  private final SortedMap<String, List<Entry>> entries = new TreeMap<>();
  private final Map<String, Integer> firstLines = new HashMap<>();

  private ReferenceFile(ReferenceKind kind, String name, Sheet sheet, Values values) {
    this.kind = kind;
    this.name = name;
    this.ignoredColumns = sheet.ignored();
    sheet.forEachRow(row -> row.values().forEach(values::note));
    Map<Entry, Draft> drafts = new LinkedHashMap<>();
    sheet.forEachRow(row -> add(row, values, drafts));
    if (drafts.isEmpty()) {
      throw new Refusal("it has a header but no rows");
    }

    drafts.entrySet().stream()
        .sorted(Comparator.comparingLong(draft -> draft.getKey().from()))
        .forEachOrdered(draft -> add(draft.getValue()));
  }

  /**
   * Needs no lake.
   *
   * @throws TapelakeException with the place, the cause and the fix, if any of it is in doubt
   */
  public static ReferenceFile read(ReferenceKind kind, Path path, CsvOptions options) {
    try (InputStream in = Files.newInputStream(path)) {
      return parse(kind, path.toString(), in.readNBytes(MAX_BYTES + 1), options);
    } catch (NoSuchFileException e) {
      throw failure(path.toString(), "there is no such file", e);
    } catch (AccessDeniedException e) {
      throw failure(path.toString(), "permission to read it is denied", e);
    } catch (IOException e) {
      throw failure(path.toString(), e.getMessage(), e);
    }
  }

  static ReferenceFile parse(ReferenceKind kind, String name, byte[] bytes, CsvOptions options) {
    try {
      if (bytes.length > MAX_BYTES) {
        throw new Refusal("it is larger than " + (MAX_BYTES >> 20) + " MiB. Split it");
      }

      Sheet sheet = new Sheet(kind, CsvText.of(bytes, options.encoding()));
      return new ReferenceFile(kind, name, sheet, new Values(options));
    } catch (Refusal e) {
      throw failure(name, e.getMessage(), null);
    }
  }

  /** The headings that mean nothing to Tapelake, whose columns were not read. */
  public List<String> ignoredColumns() {
    return ignoredColumns;
  }

  ReferenceKind kind() {
    return kind;
  }

  String name() {
    return name;
  }

  /** Each key's entries, in order of time. They do not overlap. */
  SortedMap<String, List<Entry>> entries() {
    return entries;
  }

  /** For a fault that shows only beside what is stored. The key is one of the file's. */
  TapelakeException refusal(String key, String complaint) {
    return failure(
        name, "line " + firstLines.get(key) + ": " + Refusal.quote(key) + " " + complaint, null);
  }

  private void add(Map<Field, Cell> row, Values values, Map<Entry, Draft> drafts) {
    Cell key = Objects.requireNonNull(row.remove(kind.key()));
    key.requireShortLine();
    if (key.saysNothing()) {
      throw key.refusal("names nothing. Fill it in on every row, or remove the line");
    }

    if (!key.literal() && TOTAL.matcher(key.text()).matches()) {
      throw key.refusal(
          "looks like a row of totals. Remove it or, if it is a name, write it as =\"%s\""
              .formatted(key.text()));
    }

    Cell last = row.remove(Field.VALID_TO);
    long from = day(row.remove(Field.VALID_FROM), values, Entry.EARLIEST);
    long to = day(last, values, Entry.LATEST);
    if (last != null && to < from) {
      throw last.refusal("is before valid_from, " + LocalDate.ofEpochDay(from) + ". Correct one");
    }

    Entry period = new Entry((String) values.read(key), from, to, Map.of());
    Draft draft = drafts.computeIfAbsent(period, unused -> new Draft(key.line(), period));
    row.values().forEach(cell -> draft.add(cell, values));
  }

  private void add(Draft draft) {
    Entry entry = draft.finish(kind);
    List<Entry> timeline = entries.computeIfAbsent(entry.key(), unused -> new ArrayList<>(1));
    if (!timeline.isEmpty() && timeline.get(timeline.size() - 1).to() >= entry.from()) {
      throw draft.refusal(
          "has another row that also holds on %s. End the earlier one with a valid_to before that"
              .formatted(LocalDate.ofEpochDay(entry.from())));
    }

    timeline.add(entry);
    firstLines.merge(entry.key(), draft.line(), Math::min);
  }

  private static long day(@Nullable Cell cell, Values values, long otherwise) {
    return cell == null || cell.saysNothing()
        ? otherwise
        : ((LocalDate) values.read(cell)).toEpochDay();
  }

  private static TapelakeException failure(
      String name, @Nullable String cause, @Nullable Throwable exception) {
    return new TapelakeException("Cannot load " + name + ": " + cause + ".", exception);
  }
}
