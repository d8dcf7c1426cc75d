package io.tapelake.reconciliation;

import io.tapelake.events.Batch;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventDigest;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Disposals;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Progress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;

/**
 * A snapshot of each table, together with what Kafka holds after it. Tables commit separately, so
 * only the two together have all or none of each transaction.
 */
final class Cut {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int MAX_FILLS = 50_000;

  private final KafkaSettings kafka;
  private final Scope scope;
  private final Map<EventTable, StoredTable> tables = new EnumMap<>(EventTable.class);
  private final Map<EventTable, Progress> progress = new EnumMap<>(EventTable.class);
  private final Map<Transaction.Key, List<Receipt>> receipts = new HashMap<>();
  private final Map<Transaction.Key, Transaction.Found> rows = new HashMap<>();
  private final Map<EventTable, Map<TopicPartition, Long>> awaited =
      new EnumMap<>(EventTable.class);
  private final EventDigest digest = new EventDigest();
  private final EventFields fields = new EventFields();
  private final List<Sighting> fills = new ArrayList<>();
  private final Instant time = Instant.now();
  private final Disposals disposals;
  private boolean isStalled;

  private Cut(KafkaSettings kafka, Lake lake, Scope scope) {
    this.kafka = kafka;
    this.scope = scope;
    for (EventTable events : EventTable.values()) {
      Table table = lake.table(events);
      tables.put(events, new StoredTable(events, table));
      progress.put(events, Progress.of(table));
    }

    // After the tables, since a disposal is recorded before it removes anything.
    this.disposals = Disposals.read(lake);
    requireSameTopics();
    // In this order: the rows of a receipt that was seen are then sure to be seen too. Rows whose
    // receipt was not seen are newer than the cut.
    read(EventTable.RECEIPTS, this::addReceipts);
    Transactions.TABLES.forEach(table -> read(table, this::addRows));
  }

  /** Cuts once the tables have all that was published before the call, or have stopped short. */
  static Cut take(KafkaSettings kafka, Lake lake, Scope scope, Duration patience) {
    Cut first = new Cut(kafka, lake, scope);
    if (first.awaited.isEmpty()) {
      return first;
    }

    boolean hasArrived = first.await(lake, patience);
    boolean hasMoved =
        Arrays.stream(EventTable.values())
            .anyMatch(table -> !Progress.of(lake.table(table)).equals(first.progress(table)));
    Cut cut = hasMoved ? new Cut(kafka, lake, scope) : first;
    cut.isStalled = !hasArrived;
    return cut;
  }

  StoredTable table(EventTable table) {
    return Objects.requireNonNull(tables.get(table));
  }

  Progress progress(EventTable table) {
    return Objects.requireNonNull(progress.get(table));
  }

  /** Whether what Kafka holds is not just on its way. */
  boolean isStalled() {
    return isStalled;
  }

  Disposals disposals() {
    return disposals;
  }

  Instant time() {
    return time;
  }

  /** Of every channel, since any may be the copy of a stored fill. */
  List<Sighting> fillsInKafka() {
    return fills;
  }

  /** Whether {@link #fillsInKafka} has only some of them. */
  boolean hasTooManyFills() {
    return fills.size() >= MAX_FILLS;
  }

  Transaction.Found inKafka(Transaction.Key key) {
    return rows.getOrDefault(key, Transaction.NOTHING);
  }

  boolean isReceiptInKafka(Transaction.Key key) {
    return receipts.containsKey(key);
  }

  /**
   * Gives at least the receipts that match the filter, from the table and from Kafka, but none that
   * is disposed of.
   */
  void receipts(Expression filter, Consumer<Receipt> action) {
    Consumer<Receipt> each =
        receipt -> {
          if (!disposals.takes(receipt.day(), receipt.publishNs())) {
            action.accept(receipt);
          }
        };
    table(EventTable.RECEIPTS)
        .scan(
            filter, Transactions.columns(EventTable.RECEIPTS), row -> each.accept(Receipt.of(row)));
    receipts.values().forEach(some -> some.forEach(each));
  }

  List<Difference> unreadableFiles() {
    return tables.values().stream().flatMap(table -> table.unreadableFiles().stream()).toList();
  }

  static long publishNs(Batch batch) {
    return batch.column(Column.PUBLISH_NS).value(0);
  }

  static TopicPartition partition(Batch batch) {
    String topic = batch.entry((int) batch.column(Column.KAFKA_TOPIC).value(0)).toStringUtf8();
    return new TopicPartition(topic, (int) batch.column(Column.KAFKA_PARTITION).value(0));
  }

  static long offset(Batch batch) {
    return batch.column(Column.KAFKA_OFFSET).value(0);
  }

  private void read(EventTable table, Consumer<Batch> batches) {
    TopicReader.read(
        kafka,
        table,
        partition -> progress(table).next(partition.topic(), partition.partition()),
        batch -> {
          if (table == EventTable.ORDERS && !hasTooManyFills()) {
            batch.events().stream()
                .filter(event -> "FILL".equals(event.string(Column.EVENT_TYPE)))
                .forEach(fill -> fills.add(new Sighting(batch.channel(), fill, false)));
          }

          if (batch.rowCount() > 0 && scope.has(batch.channel())) {
            batches.accept(batch);
          }
        });
  }

  private void addReceipts(Batch batch) {
    for (Event event : batch.events()) {
      Receipt receipt = Receipt.of(batch.channel(), publishNs(batch), fields.of(event));
      receipts.computeIfAbsent(receipt.key(), key -> new ArrayList<>()).add(receipt);
      if (scope.has(receipt)) {
        expect(batch);
      }
    }
  }

  private void addRows(Batch batch) {
    Transaction.Key key = new Transaction.Key(batch.channel(), publishNs(batch));
    List<Receipt> own = receipts.get(key);
    if (own != null && !scope.has(own.get(0))) {
      return;
    }

    expect(batch);
    Transaction.Found found = rows.computeIfAbsent(key, unused -> new Transaction.Found());
    if (batch.table() == EventTable.DEAD_LETTERS) {
      found.deadLetters += batch.rowCount();
      return;
    }

    found.rows += batch.rowCount();
    for (Event event : batch.events()) {
      found.digest += digest.of(event);
    }
  }

  private void expect(Batch batch) {
    awaited
        .computeIfAbsent(batch.table(), table -> new HashMap<>())
        .put(partition(batch), offset(batch));
  }

  /** Waits for as long as the tables keep coming closer. */
  private boolean await(Lake lake, Duration patience) {
    long least = Long.MAX_VALUE;
    long deadline = 0;
    for (long behind = behind(lake); behind > 0; behind = behind(lake)) {
      if (behind < least) {
        least = behind;
        deadline = System.nanoTime() + patience.toNanos();
      }

      if (System.nanoTime() - deadline >= 0) {
        return false;
      }

      try {
        Thread.sleep(POLL.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new TapelakeException("Cannot wait for the archive job: interrupted.");
      }
    }

    return true;
  }

  private long behind(Lake lake) {
    long behind = 0;
    for (Map.Entry<EventTable, Map<TopicPartition, Long>> table : awaited.entrySet()) {
      Progress now = Progress.of(lake.table(table.getKey()));
      for (Map.Entry<TopicPartition, Long> last : table.getValue().entrySet()) {
        long next = now.next(last.getKey().topic(), last.getKey().partition());
        behind += Math.max(0, last.getValue() + 1 - next);
      }
    }

    return behind;
  }

  private void requireSameTopics() {
    try (Admin admin = kafka.admin()) {
      Map<String, TopicDescription> topics = Topics.describe(kafka, admin);
      for (EventTable table : EventTable.values()) {
        progress(table).requireOnly(Topics.of(kafka, table));
        progress(table)
            .requireSameIds(name -> Objects.requireNonNull(topics.get(name)).topicId().toString());
      }
    }
  }
}
