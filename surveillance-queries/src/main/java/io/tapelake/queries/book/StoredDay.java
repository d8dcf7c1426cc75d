package io.tapelake.queries.book;

import io.tapelake.events.Column;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** One trading day of one snapshot of {@code market_data}. It never changes. Thread-safe. */
final class StoredDay {
  private static final List<String> COLUMNS =
      Stream.concat(
              Window.ALL.stream(),
              Stream.of(
                      Column.VENUE,
                      Column.TRADING_DATE,
                      Column.KAFKA_TOPIC,
                      Column.KAFKA_PARTITION,
                      Column.KAFKA_OFFSET)
                  .map(Column::columnName))
          .toList();

  private final Books books;
  private final TradingDay day;
  private final List<StoredFile> files;
  private final @Nullable KafkaLimit limit;
  private volatile @Nullable List<Feed> feeds;

  private StoredDay(
      Books books, TradingDay day, List<StoredFile> files, @Nullable KafkaLimit limit) {
    this.books = books;
    this.day = day;
    this.files = files;
    this.limit = limit;
  }

  static StoredDay plan(Books books, Table table, @Nullable Snapshot snapshot, TradingDay day) {
    String ts = Column.TS.columnName();
    Expression times =
        Expressions.and(
            Expressions.greaterThanOrEqual(ts, Math.floorDiv(day.firstNs(), 1000)),
            Expressions.lessThanOrEqual(ts, Math.floorDiv(day.lastNs(), 1000)));
    Expression filter =
        Expressions.and(
            Expressions.equal(Replay.DATE, day.date().toString()),
            Expressions.or(times, Expressions.isNull(ts)));
    List<StoredFile> files =
        snapshot == null
            ? List.of()
            : StoredFile.plan(
                table, snapshot.snapshotId(), filter, COLUMNS, List.of(Replay.TS), books.footers);
    return new StoredDay(books, day, files, null);
  }

  /** Only the rows that a past commit had. */
  StoredDay within(KafkaLimit reach) {
    return new StoredDay(books, day, files, reach);
  }

  TradingDay day() {
    return day;
  }

  List<StoredFile> files() {
    return files;
  }

  @Nullable KafkaLimit limit() {
    return limit;
  }

  Sizes sizes() {
    return books.sizes;
  }

  /** Files hold other days' rows too. */
  Condition ownRows() {
    return new Condition.Between(Replay.DATE, day.date().toEpochDay(), day.date().toEpochDay());
  }

  long digest() {
    return Stamp.digest(files.stream().map(StoredFile::identity));
  }

  /** What was recorded only spares work: the result does not depend on it. */
  List<Feed> feeds(List<Feed> recorded, Trust trust) {
    List<Feed> known = feeds;
    if (known == null) {
      known = Feeds.count(this, recorded, trust);
      this.feeds = known;
    }

    return known;
  }

  /** Whether the symbol has a row at the venue from an instant on. */
  boolean has(String venue, String symbol, long fromNs) {
    Texts texts = new Texts();
    Lane lane = Lane.of(files, symbol);
    List<Condition> conditions =
        List.of(
            lane.symbols().apply(texts),
            new Condition.Between(Replay.TS, fromNs, day.lastNs()),
            Condition.Among.only(Replay.VENUE, texts, venue),
            ownRows());
    Scan scan = new Scan(texts, List.of(), conditions, limit);
    return lane.files().stream()
        .anyMatch(file -> file.max(Replay.TS) >= fromNs && scan.findsAny(file));
  }

  List<Census.Part> census(StoredFile file) {
    return limit == null
        ? books.censuses.get(file.identity(), () -> Census.of(file, null))
        : Census.of(file, limit);
  }
}
