package io.tapelake.queries.day;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.MessageSink.Skip;
import io.tapelake.events.Origin;
import io.tapelake.executions.Executions;
import io.tapelake.fix.FixLog;
import io.tapelake.nasdaq.Capture;
import io.tapelake.nasdaq.ItchFile;
import io.tapelake.queries.Rows;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.tca.TcaReport;
import io.tapelake.reference.CsvOptions;
import io.tapelake.reference.Enricher;
import io.tapelake.reference.ReferenceFile;
import io.tapelake.reference.ReferenceKind;
import io.tapelake.reference.ReferenceLoader;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.GuardedCommits;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import io.tapelake.tables.OffsetRange;
import io.tapelake.tables.Progress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** A lake in an embedded catalog, whose tables are filled as the archive and derive jobs would. */
public final class DayLake implements AutoCloseable {
  private static final int PARTITIONS = 2;

  /** An event with the channel that carried it. */
  public record Row(String channel, Event event) {}

  private final Path folder;
  private final CatalogServer server;
  private final Lake lake;

  public DayLake(Path folder) throws IOException {
    this.folder = folder;
    this.server = CatalogServer.start(folder.resolve("catalog"), 0, Map.of("test", "secret"));
    this.lake = Lake.open(server.settings("test"));
    lake.createTables();
    Executions.createTables(lake);
    Ledger.createTables(lake);
  }

  public Lake lake() {
    return lake;
  }

  /** One commit to each table that gets rows, and the update of {@code executions}. */
  public List<DataFile> load(List<Row> rows) {
    List<DataFile> files = archive(rows);
    Executions executions = new Executions(lake);
    while (executions.update()) {
      // Until it has caught up.
    }

    return files;
  }

  public List<DataFile> archive(List<Row> rows) {
    List<DataFile> files = new ArrayList<>();
    rows.stream()
        .collect(Collectors.groupingBy(row -> row.event().table()))
        .forEach((table, its) -> files.addAll(append(table, its)));
    return files;
  }

  public void loadInstruments(String csv) throws IOException {
    Path file = Files.writeString(folder.resolve("instruments.csv"), csv);
    try (ReferenceLoader loader = new ReferenceLoader(server.settings("test"))) {
      loader.load(ReferenceFile.read(ReferenceKind.INSTRUMENTS, file, CsvOptions.DETECT));
    }
  }

  public Table table(String name) {
    return lake.catalog().loadTable(Lake.identifier(name));
  }

  public List<Record> rows(String name) {
    List<Record> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table(name)).build()) {
      records.forEach(rows::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }

  /** Copies the ledger, and then expires every snapshot but each table's newest. */
  public void expire(String... names) {
    new Ledger(lake).copy();
    for (String name : names) {
      table(name).expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    }
  }

  /** A report's rows, with each value as text. */
  public List<Map<String, String>> tca(Pins pins, TcaReport.Request request) {
    List<String> names = new ArrayList<>();
    List<Map<String, String>> rows = new ArrayList<>();
    TcaReport.write(
        lake,
        pins,
        request,
        new Rows() {
          @Override
          public void start(List<String> columns) {
            names.addAll(columns);
          }

          @Override
          public void add(List<Object> values) {
            Map<String, String> row = new HashMap<>();
            for (int i = 0; i < names.size(); i++) {
              Object value = values.get(i);
              row.put(
                  names.get(i),
                  value instanceof BigDecimal number
                      ? number.toPlainString()
                      : Objects.toString(value, ""));
            }

            rows.add(row);
          }
        });
    return rows;
  }

  @Override
  public void close() throws IOException {
    lake.close();
    server.close();
  }

  /** Decodes a file's bytes, whose name gives the protocol, and dates the events. */
  public static List<Row> decode(String name, byte[] bytes) {
    FileFormat format =
        name.endsWith(".itch")
            ? new ItchFile()
            : name.endsWith(".pcap") ? new Capture() : new FixLog();
    Enricher enricher = Enricher.builtIn();
    List<Row> rows = new ArrayList<>();
    MessageSink sink =
        new MessageSink() {
          @Override
          public void events(Origin origin, List<Event> events) {
            for (Event event : events) {
              Event copy = event.copy();
              enricher.accept(copy);
              rows.add(new Row(origin.channel().name(), copy));
            }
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
          public void gap(Channel channel, long firstSequence, long lastSequence) {
            throw new AssertionError("A gap at " + firstSequence);
          }
        };
    try {
      format.decode(new ByteArrayInputStream(bytes), DecodeOptions.of(name), sink);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return rows;
  }

  private List<DataFile> append(EventTable events, List<Row> rows) {
    Table table = lake.table(events);
    String topic = events.tableName();
    Progress progress = Progress.of(table);
    long[] next = {progress.next(topic, 0), progress.next(topic, 1)};
    Map<Map.Entry<String, Integer>, List<Row>> records = new LinkedHashMap<>();
    for (Row row : rows) {
      int partition = Math.floorMod(Fields.text(row.event(), Column.SYMBOL).hashCode(), PARTITIONS);
      records
          .computeIfAbsent(Map.entry(row.channel(), partition), key -> new ArrayList<>())
          .add(row);
    }

    List<OffsetRange> ranges = new ArrayList<>();
    try (BatchWriter writer = new BatchWriter(table, events)) {
      for (Map.Entry<Map.Entry<String, Integer>, List<Row>> record : records.entrySet()) {
        int partition = record.getKey().getValue();
        BatchBuilder builder = new BatchBuilder(events);
        for (Iterator<Row> left = record.getValue().iterator(); left.hasNext(); ) {
          builder.add(left.next().event());
          if (builder.isFull() || !left.hasNext()) {
            byte[] value =
                builder.take().setChannel(record.getKey().getKey()).build().toByteArray();
            long offset = next[partition]++;
            writer.write(Batch.parse(events, value, topic, partition, offset));
            ranges.add(new OffsetRange(topic, "id", partition, offset, offset + 1));
          }
        }
      }

      List<DataFile> files = writer.finish();
      GuardedCommits.append(table, files, ranges);
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
