package io.tapelake.compaction;

import static io.tapelake.compaction.RetentionLake.USUAL;
import static io.tapelake.compaction.RetentionLake.column;
import static io.tapelake.compaction.RetentionLake.files;
import static io.tapelake.compaction.RetentionLake.path;
import static io.tapelake.compaction.RetentionLake.rewrite;
import static io.tapelake.compaction.RetentionLake.snapshots;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.compaction.Hold.Days;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Seven years of commits, with their times in their summaries. With {@code
 * -Dtapelake.full-size=true} there are some thousands, and otherwise a tenth of that.
 */
class SevenYearsTest {
  private static final boolean IS_FULL = Boolean.getBoolean("tapelake.full-size");
  private static final LocalDate LAST_DAY = LocalDate.of(2033, 3, 10);
  private static final Schema SCHEMA =
      new Schema(
          required(1, "day", Types.DateType.get()),
          required(2, "id", Types.LongType.get()),
          required(3, "payload", Types.StringType.get()));
  private static final String OFFSETS =
      Stream.of("tapelake.market-data", "tapelake.market-data.bulk")
          .map(
              topic ->
                  "\"%s\":{\"id\":\"%s\",\"next\":%s}"
                      .formatted(topic, "x".repeat(22), Collections.nCopies(8, 9_000_000_000L)))
          .collect(Collectors.joining(",", "{", "}"))
          .replace(" ", "");

  private record Commit(long id, Instant time, boolean isRewrite, long digest) {}

  private final Random random = new Random(7);
  private final List<Commit> commits = new ArrayList<>();
  private final Set<Long> flagged = new HashSet<>();
  private final Map<LocalDate, List<Record>> rows = new HashMap<>();
  private final Map<LocalDate, List<DataFile>> unsettled = new HashMap<>();
  private long digest;
  private CatalogServer server;
  private Lake lake;
  private Table table;

  @BeforeEach
  void start(@TempDir Path folder) {
    this.server = CatalogServer.start(folder, 0, Map.of("id", "secret"));
    this.lake = Lake.open(server.settings("id"));
    lake.catalog().createNamespace(Namespace.of(Lake.SCHEMA));
    Ledger.createTables(lake);
    this.table =
        lake.catalog()
            .createTable(
                Lake.identifier("market_data"),
                SCHEMA,
                PartitionSpec.builderFor(SCHEMA).identity("day").build(),
                Map.of(
                    "tapelake.offsets", OFFSETS, TableProperties.MANIFEST_MIN_MERGE_COUNT, "20"));
  }

  @AfterEach
  void stop() {
    lake.close();
    server.close();
  }

  @Test
  void leaveExactlyTheSnapshotsThatThePolicyNames() throws IOException {
    Transaction some = table.newTransaction();
    int checked = 0;
    for (int ago = 2700; ago >= 0; ago--) {
      LocalDate day = LAST_DAY.minusDays(ago);
      trade(some, day, isTraded(ago));
      if (ago == 0 || commits.size() - checked > (IS_FULL ? 250 : 90)) {
        some.commitTransaction();
        flag(commits.get(checked + 1).id());
        expireAndCompare(at(day, "23:30"));
        checked = commits.size();
        some = table.newTransaction();
      }
    }

    Map<String, Long> digests = new HashMap<>();
    for (Commit commit : commits) {
      if (table.snapshot(commit.id()) != null) {
        assertThat(read(commit.id(), digests)).as("%s", commit).isEqualTo(commit.digest());
      }
    }

    assertThat(read(table.currentSnapshot().snapshotId(), digests)).isEqualTo(digest);
    List<Long> expired =
        commits.stream().map(Commit::id).filter(id -> table.snapshot(id) == null).toList();
    assertThat(column(IcebergGenerics.read(new Ledger(lake).table()), "snapshot_id"))
        .containsAll(expired);
    assertThat(commits.size()).isGreaterThan(IS_FULL ? 2000 : 200);
    long metadataBytes = TableMetadataParser.toJson(Tags.metadata(table)).length();
    assertThat(metadataBytes).isLessThan(10_000_000);
    List<Path> live =
        RewriteLake.files(table).stream().map(task -> path(task.file().location())).toList();
    double ratio = (double) oldBytes(files(table, "data")) / oldBytes(live);
    assertThat(ratio).isBetween(1.0, 1.3);
    if (IS_FULL) {
      System.out.printf(
          "%d commits, %d kept, %d bytes of metadata, ratio %.3f%n",
          commits.size(), snapshots(table).size(), metadataBytes, ratio);
    }
  }

  /** No files are needed for the size of a table that commits in every hour of every day. */
  @Test
  void metadataStaysUnder10MegabytesWhenEveryTierIsFull() throws IOException {
    Transaction one = table.newTransaction();
    append(one, LAST_DAY, "01:00", 1);
    one.commitTransaction();
    table.refresh();
    ObjectNode json =
        (ObjectNode) JsonUtil.mapper().readTree(SnapshotParser.toJson(table.currentSnapshot()));
    String list = "s3://tapelake-records/surveillance/market_data/metadata/snap-%d-1-%s.avro";
    json.put("manifest-list", list.formatted(Long.MAX_VALUE, UUID.randomUUID()));
    ObjectNode summary = (ObjectNode) json.get("summary");
    summary
        .fieldNames()
        .forEachRemaining(
            key -> {
              if (key.matches("(added|total)-.*")) {
                summary.put(key, "100000000000");
              }
            });
    Instant now = at(LAST_DAY, "23:30");
    SortedSet<Instant> times = new TreeSet<>();
    IntStream.range(0, 2600).forEach(i -> times.add(now.minus(Duration.ofDays(i))));
    IntStream.range(0, 2200).forEach(i -> times.add(now.minus(Duration.ofHours(i))));
    IntStream.range(0, 2500).forEach(i -> times.add(now.minusSeconds(2L * i)));
    TableMetadata.Builder builder = TableMetadata.buildFrom(Tags.metadata(table));
    long sequence = 1_000_000_000;
    for (Instant time : times) {
      json.put("parent-snapshot-id", Long.MAX_VALUE - sequence++);
      json.put("snapshot-id", Long.MAX_VALUE - sequence).put("sequence-number", sequence);
      summary.put(Summaries.COMMITTED_AT, Long.toString(time.toEpochMilli()));
      builder.addSnapshot(SnapshotParser.fromJson(json.toString()));
    }

    TableMetadata full = builder.discardChanges().build();
    TableMetadata.Builder tagged = TableMetadata.buildFrom(full);
    new Thinning(full, USUAL, List.of(), now).changeTags(tagged);
    TableMetadata beforeExpiry = tagged.build();

    assertThat(beforeExpiry.refs()).hasSizeGreaterThan(2555 + 2158);
    // Each of the recent ones also has an entry of 66 bytes in the log.
    long bytes = TableMetadataParser.toJson(beforeExpiry).length() + 2500 * 66L;
    assertThat(bytes).isLessThan(10_000_000);
    if (IS_FULL) {
      System.out.printf("%d snapshots, %d bytes%n", beforeExpiry.snapshots().size(), bytes);
    }
  }

  /** In pairs, so that some nights' rewrites come after the next day's first rows. */
  private static boolean isTraded(int ago) {
    int period = IS_FULL ? 12 : (ago < 100 ? 30 : 150);
    return ago < 9 || ago % period < 2;
  }

  private void trade(Transaction some, LocalDate day, boolean isTraded) throws IOException {
    if (isTraded) {
      append(some, day, "01:00", 10);
    }

    LocalDate closed = day.minusDays(1);
    List<DataFile> small = unsettled.remove(closed);
    if (small != null) {
      RewriteFiles rewrite =
          some.newRewrite()
              .validateFromSnapshot(some.table().currentSnapshot().snapshotId())
              .addFile(write(closed, rows.remove(closed)))
              .set(Summaries.REWRITE, Summaries.SETTLE)
              .set(Summaries.SETTLED_DAY, closed.toString());
      small.forEach(rewrite::deleteFile);
      commit(some, rewrite, at(day, "02:10"));
    }

    for (String time : isTraded ? List.of("14:10", "14:40", "20:05") : List.<String>of()) {
      append(some, day, time, 150);
    }
  }

  private void append(Transaction some, LocalDate day, String time, int count) throws IOException {
    List<Record> more = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String payload = new UUID(random.nextLong(), random.nextLong()).toString();
      more.add(
          GenericRecord.create(SCHEMA)
              .copy("day", day, "id", random.nextLong(), "payload", payload));
    }

    this.digest += digest(more);
    DataFile file = write(day, more);
    rows.computeIfAbsent(day, unused -> new ArrayList<>()).addAll(more);
    unsettled.computeIfAbsent(day, unused -> new ArrayList<>()).add(file);
    commit(some, some.newAppend().appendFile(file).set("tapelake.offsets", OFFSETS), at(day, time));
  }

  private void commit(Transaction some, SnapshotUpdate<?> update, Instant time) {
    update.set(Summaries.COMMITTED_AT, Long.toString(time.toEpochMilli()));
    update.commit();
    long id = some.table().currentSnapshot().snapshotId();
    commits.add(new Commit(id, time, update instanceof RewriteFiles, digest));
  }

  private void flag(long id) {
    if (flagged.size() == 0) {
      new Holds(lake).place("case", "ann", "inquiry", Map.of("market_data", id), Days.ALL);
      flagged.add(id);
    } else if (flagged.size() == 1) {
      table.manageSnapshots().createTag("before-withdrawal-1", id).commit();
      flagged.add(id);
    }
  }

  private void expireAndCompare(Instant now) {
    new Retention(lake, USUAL).due(now).forEach(task -> assertThat(task.work().get()).isNotBlank());

    assertThat(new TreeSet<>(snapshots(table))).isEqualTo(expected(now));
    assertThat(new Retention(lake, USUAL).due(now))
        .extracting(Task::subject)
        .doesNotContain("market_data");
  }

  /** The policy, said again from all commits ever made and with none of the product's code. */
  private Set<Long> expected(Instant now) {
    Set<Long> ids = new TreeSet<>(flagged);
    for (int i = 0; i < commits.size(); i++) {
      Commit commit = commits.get(i);
      long second = commit.time().getEpochSecond();
      List<Commit> later = commits.subList(i + 1, Math.min(commits.size(), i + 9));
      boolean endsHour =
          later.stream().noneMatch(next -> next.time().getEpochSecond() / 3600 == second / 3600);
      boolean endsDay = later.stream().noneMatch(next -> dayOf(next) == dayOf(commit));
      boolean isRewrittenThatNight =
          later.stream().anyMatch(next -> next.isRewrite() && dayOf(next) == dayOf(commit) + 1);
      long days = (now.getEpochSecond() - second) / 86_400;
      if (later.isEmpty()
          || days < 7
          || (days < 90 && endsHour)
          || (days < 2557 && (commit.isRewrite() || (endsDay && !isRewrittenThatNight)))) {
        ids.add(commit.id());
      }
    }

    return ids;
  }

  /** Each file is read once, after all expiry. */
  private long read(long snapshotId, Map<String, Long> digests) throws IOException {
    long sum = 0;
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().useSnapshot(snapshotId).planFiles()) {
      for (FileScanTask task : tasks) {
        if (!digests.containsKey(task.file().location())) {
          digests.put(task.file().location(), digest(RewriteLake.rows(table, task)));
        }

        sum += digests.get(task.file().location());
      }
    }

    return sum;
  }

  private DataFile write(LocalDate day, List<Record> records) throws IOException {
    PartitionData partition = new PartitionData(table.spec().partitionType());
    partition.set(0, (int) day.toEpochDay());
    String location =
        table
            .locationProvider()
            .newDataLocation(table.spec(), partition, UUID.randomUUID() + ".parquet");
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .withPartition(partition)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      writer.write(records);
    }

    return writer.toDataFile();
  }

  private static long oldBytes(List<Path> files) {
    String recent = "day=" + LAST_DAY.minusDays(90);
    return files.stream()
        .filter(file -> file.getParent().getFileName().toString().compareTo(recent) < 0)
        .mapToLong(file -> file.toFile().length())
        .sum();
  }

  private static long digest(List<Record> records) {
    return records.stream()
        .mapToLong(row -> (Long) row.get(1) * (row.get(0) + " " + row.get(2)).hashCode())
        .sum();
  }

  private static long dayOf(Commit commit) {
    return commit.time().getEpochSecond() / 86_400;
  }

  private static Instant at(LocalDate day, String time) {
    return Instant.parse(day + "T" + time + ":00Z");
  }
}
