package io.tapelake.queries.book;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.compaction.Compaction;
import io.tapelake.compaction.CompactionSettings;
import io.tapelake.compaction.Duty;
import io.tapelake.compaction.Task;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.queries.Rows;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import io.tapelake.tables.RowRemoval;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;

/** A lake whose {@code market_data} is filled as the archive job fills it. */
final class BookLake implements AutoCloseable {
  static final Instant MUCH_LATER = Instant.parse("2100-01-01T00:00:00Z");

  /** So small that a few hundred events make many windows, checkpoints and marks. */
  static final Sizes TINY = new Sizes(128, 8, 150);

  final Lake lake;
  final Books books;

  private final Path folder;
  private final CatalogServer server;

  BookLake(Path folder, Sizes sizes) {
    this.folder = folder;
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
    this.lake = Lake.open(server.settings("id"));
    this.books = new Books(lake, sizes, () -> CheckpointTable.load(lake));
    lake.createTables();
    Ledger.createTables(lake);
  }

  static List<Event> decode(Path file) throws IOException {
    List<Event> decoded = new ArrayList<>();
    MessageSink sink =
        new MessageSink() {
          @Override
          public void events(Origin origin, List<Event> events) {
            events.forEach(e -> decoded.add(e.copy().set(Column.SEQUENCE, origin.sequence())));
          }

          @Override
          public void skipped(Origin origin, Skip kind) {}

          @Override
          public void unreadable(Origin origin, String reason, byte[] raw) {
            throw new AssertionError(reason);
          }

          @Override
          public void cutShort(Origin origin, String reason, byte[] raw) {
            throw new AssertionError(reason);
          }

          @Override
          public void gap(Channel channel, long firstSequence, long lastSequence) {}
        };
    try (InputStream in = Files.newInputStream(file)) {
      new ItchFile().decode(in, DecodeOptions.of(file.getFileName().toString()), sink);
    }

    return decoded;
  }

  /** The rows that the command prints, with commas between their values. */
  static List<String> lines(Consumer<Rows> source) {
    List<String> lines = new ArrayList<>();
    source.accept(
        new Rows() {
          @Override
          public void start(List<String> columns) {}

          @Override
          public void add(List<Object> row) {
            lines.add(row.stream().map(String::valueOf).collect(Collectors.joining(",")));
          }
        });
    return lines;
  }

  static List<String> levels(BookAt found) {
    return lines(rows -> new Ladder(found.book(), 0).byLevel(null, rows));
  }

  Table market() {
    return lake.table(EventTable.MARKET_DATA);
  }

  /** One commit, whose id it gives. */
  long append(String channel, List<Event> events) {
    Table table = market();
    long first = Progress.of(table).next("topic", 0);
    long offset = first;
    try (BatchWriter writer = new BatchWriter(table, EventTable.MARKET_DATA)) {
      BatchBuilder builder = new BatchBuilder(EventTable.MARKET_DATA);
      for (int i = 0; i < events.size(); i++) {
        builder.add(events.get(i));
        if (builder.isFull() || i == events.size() - 1) {
          byte[] value = builder.take().setChannel(channel).build().toByteArray();
          writer.write(Batch.parse(EventTable.MARKET_DATA, value, "topic", 0, offset++));
        }
      }

      GuardedCommits.append(
          table, writer.finish(), List.of(new OffsetRange("topic", "id", 0, first, offset)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return table.currentSnapshot().snapshotId();
  }

  /** As a withdrawal does. */
  void remove(Predicate<Record> rows) {
    List<String> columns = List.of("venue", "sequence", "trading_date");
    new RowRemoval(market(), Expressions.alwaysTrue(), columns, rows).commit(Map.of());
  }

  /** Runs what is due, and gives what each task says. */
  List<String> checkpoint() {
    Duty duty = new BookCheckpoints(books);
    List<String> done = duty.due(MUCH_LATER).stream().map(task -> task.work().get()).toList();
    assertThat(duty.due(MUCH_LATER)).isEmpty();
    return done;
  }

  /** The real rewrites of these tables, as they would run at this time. */
  List<String> compact(Instant now, String... tables) {
    CompactionSettings settings =
        new CompactionSettings(
            512 << 20, 2, 2, Duration.ofHours(2), Duration.ZERO, folder.resolve("scratch"));
    List<Task> tasks = new ArrayList<>(new Compaction(lake, settings).due(now));
    tasks.removeIf(task -> !List.of(tables).contains(task.subject()));
    tasks.forEach(task -> assertThat(task.work().get()).contains("checked"));
    return tasks.stream().map(task -> task.name() + " " + task.subject()).toList();
  }

  /** Leaves only the current snapshot of {@code market_data}. */
  void expire() {
    new Ledger(lake).copy();
    market().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
  }

  @Override
  public void close() {
    lake.close();
    server.close();
  }
}
