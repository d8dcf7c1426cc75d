package io.tapelake.tables;

import static org.apache.iceberg.types.Types.NestedField.required;

import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code disposals}, as it was at one moment. A disposal has a row from before it removes
 * anything, and one more once it has finished.
 */
public final class Disposals {
  public static final String TABLE = "disposals";

  /** In the summary of each snapshot that disposes of rows: the first day that is kept. */
  public static final String DISPOSED_BEFORE = "tapelake.disposed-before";

  private static final String STARTED = "STARTED";
  private static final String FINISHED = "FINISHED";
  private static final Type TEXT = Types.StringType.get();
  private static final Type LONG = Types.LongType.get();
  private static final Schema SCHEMA =
      new Schema(
          required(1, "disposal_id", LONG, "Counts the disposals from 1"),
          required(2, "step", TEXT, "STARTED, then FINISHED"),
          required(3, "recorded_at", Types.TimestampType.withZone(), "When the step was taken"),
          required(4, "disposed_by", TEXT, "Who, as they gave it"),
          required(5, "reason", TEXT, "Why"),
          required(6, "first_kept_day", Types.DateType.get(), "Records of earlier days go"),
          required(7, "published_before_ns", LONG, "Those published since then stay"),
          required(8, "rows", map(11, LONG), "How many go from each table"),
          required(9, "tags", map(13, list(15, TEXT)), "Removed, besides the hourly and daily"),
          required(
              10,
              "split",
              map(16, list(18, LONG)),
              "By channel, the publish_ns of transactions of which only a part goes"));

  /**
   * What is disposed of, and by whom.
   *
   * @param rows by table
   * @param tags by table
   * @param split by channel, the publish times of the transactions that lose some of their rows, or
   *     their receipt but not all rows
   */
  public record Entry(
      String by,
      String reason,
      LocalDate firstKeptDay,
      long publishedBeforeNs,
      Map<String, Long> rows,
      Map<String, List<String>> tags,
      Map<String, List<Long>> split) {}

  private final NavigableMap<LocalDate, Long> publishedBefore = new TreeMap<>();
  private final Map<String, Set<Object>> split = new HashMap<>();

  private Disposals(List<Record> rows) {
    for (Record row : rows) {
      publishedBefore.merge(
          (LocalDate) row.getField("first_kept_day"),
          (Long) row.getField("published_before_ns"),
          Math::max);
      ((Map<?, ?>) row.getField("split"))
          .forEach(
              (channel, times) ->
                  split
                      .computeIfAbsent(channel.toString(), unused -> new HashSet<>())
                      .addAll((List<?>) times));
    }
  }

  /** Creates the table if it is missing. The schema must exist. */
  public static void createTables(Lake lake) {
    Journal.open(lake, TABLE, SCHEMA);
  }

  /** A lake without the table has none. */
  public static Disposals read(Lake lake) {
    return new Disposals(Journal.rows(lake, TABLE));
  }

  /** Records that a disposal begins, and returns its number. */
  public static long start(Lake lake, Entry entry) {
    while (true) {
      Journal journal = Journal.open(lake, TABLE, SCHEMA);
      long id =
          journal.rows().stream()
                  .mapToLong(row -> (Long) row.getField("disposal_id"))
                  .max()
                  .orElse(0)
              + 1;
      if (journal.append(fill(journal.newRow(), id, STARTED, entry))) {
        return id;
      }
    }
  }

  public static void finish(Lake lake, long id, Entry entry) {
    Journal journal;
    do {
      journal = Journal.open(lake, TABLE, SCHEMA);
    } while (!journal.append(fill(journal.newRow(), id, FINISHED, entry)));
  }

  /** The latest first kept day, or null if nothing was ever disposed of. */
  public @Nullable LocalDate firstKeptDay() {
    return publishedBefore.isEmpty() ? null : publishedBefore.lastKey();
  }

  /** Whether a row of this day and publish time is gone, or is about to go. */
  public boolean takes(LocalDate day, long publishNs) {
    for (long before : publishedBefore.tailMap(day, false).values()) {
      if (publishNs < before) {
        return true;
      }
    }

    return false;
  }

  /** Whether a transaction lost only a part, so that what is left matches no receipt. */
  public boolean splits(String channel, long publishNs) {
    return split.getOrDefault(channel, Set.of()).contains(publishNs);
  }

  private static Record fill(Record row, long id, String step, Entry entry) {
    row.setField("disposal_id", id);
    row.setField("step", step);
    row.setField("recorded_at", OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS));
    row.setField("disposed_by", entry.by());
    row.setField("reason", entry.reason());
    row.setField("first_kept_day", entry.firstKeptDay());
    row.setField("published_before_ns", entry.publishedBeforeNs());
    row.setField("rows", entry.rows());
    row.setField("tags", entry.tags());
    row.setField("split", entry.split());
    return row;
  }

  private static Type map(int id, Type value) {
    return Types.MapType.ofRequired(id, id + 1, TEXT, value);
  }

  private static Type list(int id, Type element) {
    return Types.ListType.ofRequired(id, element);
  }
}
