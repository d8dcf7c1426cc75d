package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Some symbols and the files that may have them, which can be replayed apart from all others.
 *
 * @param symbols makes the condition for a scan
 */
record Lane(List<StoredFile> files, Function<Texts, Condition> symbols) {
  private static final String SYMBOL = Column.SYMBOL.columnName();

  private record Bucket(PartitionField field, int number) {
    static @Nullable Bucket of(StoredFile file) {
      List<PartitionField> fields = file.spec().fields();
      for (int i = 0; i < fields.size(); i++) {
        PartitionField field = fields.get(i);
        if (field.sourceId() == file.field(SYMBOL).fieldId()
            && field.transform().toString().startsWith("bucket[")) {
          Integer number = file.data().partition().get(i, Integer.class);
          return new Bucket(field, number == null ? -1 : number);
        }
      }

      return null;
    }

    @SuppressWarnings("unchecked") // It is a bucket of text.
    boolean has(String symbol) {
      Transform<String, Integer> transform = (Transform<String, Integer>) field.transform();
      return transform.bind(Types.StringType.get()).apply(symbol) == number;
    }
  }

  static Lane of(List<StoredFile> files, String symbol) {
    List<StoredFile> possible = new ArrayList<>();
    for (StoredFile file : files) {
      Bucket bucket = Bucket.of(file);
      if (bucket == null || bucket.has(symbol)) {
        possible.add(file);
      }
    }

    return new Lane(possible, texts -> Condition.Among.only(SYMBOL, texts, symbol));
  }

  /** Whether most rows are in files by symbol, as after the nightly rewrite. */
  static boolean isSettled(List<StoredFile> files) {
    return rows(files.stream().filter(file -> Bucket.of(file) != null).toList()) > rows(files) / 2;
  }

  /** Lanes that have each symbol once between them. Files in time order make only one. */
  static List<Lane> split(List<StoredFile> files, int windowRows) {
    if (!isSettled(files)) {
      return List.of(lane(files, new byte[0], null, any -> true));
    }

    // The number of buckets may have changed, so only the files of one field count as settled.
    Map<PartitionField, Long> rowsByField = new LinkedHashMap<>();
    for (StoredFile file : files) {
      Bucket bucket = Bucket.of(file);
      if (bucket != null) {
        rowsByField.merge(bucket.field(), file.data().recordCount(), Long::sum);
      }
    }

    PartitionField field =
        Collections.max(rowsByField.entrySet(), Map.Entry.comparingByValue()).getKey();
    Map<Integer, List<StoredFile>> buckets = new TreeMap<>();
    List<StoredFile> others = new ArrayList<>();
    for (StoredFile file : files) {
      Bucket bucket = Bucket.of(file);
      if (bucket == null || !bucket.field().equals(field)) {
        others.add(file);
      } else {
        buckets.computeIfAbsent(bucket.number(), any -> new ArrayList<>()).add(file);
      }
    }

    // Each lane reads all other files, and each window may read all of its lane.
    long laneRows =
        (long) Math.max(windowRows / 2.0, Math.sqrt((double) windowRows * rows(others)));
    List<Lane> lanes = new ArrayList<>();
    buckets.forEach(
        (number, own) -> {
          List<StoredFile> all = Stream.concat(own.stream(), others.stream()).toList();
          Predicate<String> test = new Bucket(field, number)::has;
          byte[] from = new byte[0];
          for (byte[] cut : cuts(own, laneRows)) {
            lanes.add(lane(all, from, cut, test));
            from = cut;
          }

          lanes.add(lane(all, from, null, test));
        });
    Predicate<String> isLeft =
        symbol -> buckets.keySet().stream().noneMatch(each -> new Bucket(field, each).has(symbol));
    lanes.add(lane(others, new byte[0], null, isLeft));
    return lanes;
  }

  /** Rising symbols, with about so many rows between one and the next. */
  private static List<byte[]> cuts(List<StoredFile> files, long laneRows) {
    NavigableMap<byte[], Long> rowsByFirst = new TreeMap<>(Arrays::compareUnsigned);
    for (StoredFile file : files) {
      for (RowGroup group : file.groups()) {
        byte[] first = file.bounds(group, SYMBOL).lower;
        if (first != null) {
          rowsByFirst.merge(first, (long) group.rows(), Long::sum);
        }
      }
    }

    List<byte[]> cuts = new ArrayList<>();
    long rows = 0;
    for (Map.Entry<byte[], Long> entry : rowsByFirst.entrySet()) {
      if (rows >= laneRows) {
        cuts.add(entry.getKey());
        rows = 0;
      }

      rows += entry.getValue();
    }

    return cuts;
  }

  private static Lane lane(
      List<StoredFile> files, byte[] from, byte @Nullable [] before, Predicate<String> test) {
    return new Lane(files, texts -> new Condition.Among(SYMBOL, texts, from, before, test));
  }

  private static long rows(List<StoredFile> files) {
    return files.stream().mapToLong(file -> file.data().recordCount()).sum();
  }
}
