package io.tapelake.reconciliation;

import static io.tapelake.events.Origin.HASH;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventDigest;
import io.tapelake.events.EventTable;
import io.tapelake.events.TapelakeException;
import io.tapelake.events.kafka.KafkaSettings;
import io.tapelake.events.kafka.TopicReader;
import io.tapelake.events.kafka.Topics;
import io.tapelake.tables.Disposals;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.expressions.Expressions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Compares {@code receipts} with their topic, for as long as Kafka keeps it. Nothing else would
 * show a receipt that was deleted together with its rows, or one that told of a gap.
 */
final class ReceiptAudit {
  private static final class Balance {
    long count;
    long digest;
  }

  private final Scope scope;
  private final Disposals disposals;
  private final Map<Account.Key, Balance> balances = new TreeMap<>();

  private ReceiptAudit(Scope scope, Disposals disposals) {
    this.disposals = disposals;
    this.scope = scope;
  }

  static void check(KafkaSettings kafka, Cut cut, Scope scope, Accounts accounts) {
    TopicPartition partition = new TopicPartition(Topics.of(kafka, EventTable.RECEIPTS).get(0), 0);
    long start = earliest(kafka, partition);
    long end = cut.progress(EventTable.RECEIPTS).next(partition.topic(), 0);
    ReceiptAudit audit = new ReceiptAudit(scope, cut.disposals());
    EventDigest digest = new EventDigest();
    EventFields fields = new EventFields();
    TopicReader.read(
        kafka,
        EventTable.RECEIPTS,
        unused -> start,
        batch -> {
          if (batch.rowCount() > 0 && Cut.offset(batch) < end) {
            for (Event event : batch.events()) {
              audit.add(
                  batch.channel(), Cut.publishNs(batch), fields.of(event), digest.of(event), 1);
            }
          }
        });
    cut.table(EventTable.RECEIPTS)
        .scan(
            Expressions.and(scope.channelFilter(), scope.dayFilter()),
            EventTable.RECEIPTS.columns(),
            row -> {
              if (row.valueOr(Column.KAFKA_OFFSET, start) >= start) {
                audit.add(row.channel(), row.publishNs(), row, row.digest(), -1);
              }
            });
    audit.balances.forEach(
        (key, balance) -> {
          if (balance.count != 0 || balance.digest != 0) {
            accounts.of(key).differ(Difference.Kind.RECEIPTS, words(balance.count));
          }
        });
  }

  private static String words(long lacking) {
    if (lacking == 0) {
      return "its receipts have been changed since Kafka carried them.";
    }

    return lacking > 0
        ? "the table lacks " + Words.count(lacking, "receipt") + " that Kafka carried."
        : "the table has " + Words.count(-lacking, "receipt") + " more than Kafka carried.";
  }

  private void add(String channel, long publishNs, Fields row, long digest, int sign) {
    LocalDate day = Scope.day(row, publishNs);
    if (scope.has(channel) && scope.has(day) && !disposals.takes(day, publishNs)) {
      Balance balance = balances.computeIfAbsent(new Account.Key(channel, day), k -> new Balance());
      balance.count += sign;
      balance.digest += sign * HASH.hashLongLongToLong(digest, publishNs);
    }
  }

  private static long earliest(KafkaSettings kafka, TopicPartition partition) {
    try (org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> consumer = kafka.consumer()) {
      return Objects.requireNonNull(consumer.beginningOffsets(List.of(partition)).get(partition));
    } catch (KafkaException e) {
      throw new TapelakeException(
          "Cannot read " + partition.topic() + " from " + kafka + ": " + Words.firstLine(e) + ".",
          e);
    }
  }
}
