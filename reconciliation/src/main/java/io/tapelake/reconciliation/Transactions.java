package io.tapelake.reconciliation;

import io.tapelake.events.Column;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Finds the transaction of each row. Not thread-safe. */
final class Transactions {
  static final List<EventTable> TABLES =
      List.of(EventTable.MARKET_DATA, EventTable.ORDERS, EventTable.DEAD_LETTERS);

  private final Cut cut;
  private final Map<Transaction.Key, Transaction> byKey = new HashMap<>();
  private Transaction.@Nullable Key lastKey;
  private @Nullable Transaction last;

  Transactions(Cut cut) {
    this.cut = cut;
  }

  /** What {@link Transaction#add(EventTable, Chunk)} needs of a table. */
  static List<Column> columns(EventTable table) {
    Set<Column> unused =
        EnumSet.of(Column.KAFKA_TOPIC, Column.KAFKA_PARTITION, Column.KAFKA_OFFSET);
    return table.columns().stream().filter(column -> !unused.contains(column)).toList();
  }

  Transaction add(Receipt receipt) {
    Transaction transaction = open(receipt.key(), receipt.day());
    transaction.add(receipt);
    return transaction;
  }

  Transaction open(Transaction.Key key, LocalDate day) {
    this.lastKey = null;
    return byKey.computeIfAbsent(
        key,
        unused -> {
          Transaction transaction = new Transaction(key, day);
          transaction.inKafka = cut.inKafka(key);
          transaction.isReceiptInKafka = cut.isReceiptInKafka(key);
          return transaction;
        });
  }

  @Nullable Transaction of(Chunk row) {
    long publishNs = row.publishNs();
    String channel = row.channel();
    if (lastKey == null || lastKey.publishNs() != publishNs || !lastKey.channel().equals(channel)) {
      this.lastKey = new Transaction.Key(channel, publishNs);
      this.last = byKey.get(lastKey);
    }

    return last;
  }

  void remove(Transaction.Key key) {
    this.lastKey = null;
    byKey.remove(key);
  }

  Collection<Transaction> all() {
    return byKey.values();
  }

  Expression filter() {
    return Transaction.Key.filter(byKey.keySet());
  }
}
