package io.tapelake.benchmarks;

import io.tapelake.events.Batch;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.Shards;
import io.tapelake.ingest.FeedFile;
import io.tapelake.ingest.LoadListener;
import io.tapelake.tables.BatchWriter;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;

/**
 * Lands a file's events in a set number of commits, as a live day leaves them. It uses the archive
 * job's writer, with two files a commit as from two tasks, but no Kafka.
 */
public final class Landing {
  private static final int SHARDS = 8;
  private static final int WRITERS = 2;

  private final Table table;
  private final EventTable kind;
  private final List<BatchBuilder> shards = new ArrayList<>();
  private final List<BatchWriter> writers = new ArrayList<>();
  private String channel = "";
  private long records;
  private long events;

  private Landing(Table table, EventTable kind) {
    this.table = table;
    this.kind = kind;
    IntStream.range(0, SHARDS).forEach(unused -> shards.add(new BatchBuilder(kind)));
    IntStream.range(0, WRITERS).forEach(unused -> writers.add(new BatchWriter(table, kind)));
  }

  public static void land(Lake lake, EventTable kind, Path path, int commits) throws IOException {
    FeedFile file = new FeedFile(path, DecodeOptions.of(String.valueOf(path.getFileName())));
    LoadListener quiet = new LoadListener() {};
    long total = file.decode((channel, event) -> {}, quiet).counts().events();
    Landing landing = new Landing(lake.table(kind), kind);
    file.decode((channel, event) -> landing.add(channel, event, commits, total), quiet);
    for (BatchWriter writer : landing.writers) {
      writer.close();
    }
  }

  private void add(Channel source, Event event, int commits, long total) {
    this.channel = source.name();
    int shard = Shards.of(event.string(Column.SYMBOL), SHARDS);
    shards.get(shard).add(event);
    events++;
    try {
      if (shards.get(shard).isFull()) {
        write(shard);
      }

      if (events * commits / total > (events - 1) * commits / total) {
        commit();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void commit() throws IOException {
    for (int shard = 0; shard < SHARDS; shard++) {
      if (!shards.get(shard).isEmpty()) {
        write(shard);
      }
    }

    AppendFiles append = table.newAppend();
    for (BatchWriter writer : writers) {
      writer.finish().forEach(append::appendFile);
    }

    append.commit();
  }

  private void write(int shard) throws IOException {
    long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
    byte[] value =
        shards.get(shard).take().setChannel(channel).setPublishNs(now).build().toByteArray();
    writers.get(shard % WRITERS).write(Batch.parse(kind, value, "landed", shard, records++));
  }
}
