package io.tapelake.queries.asof;

import io.tapelake.tables.Lake;
import io.tapelake.tables.Ledger;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** The tables, each loaded once, and the ledger of their commits. Not thread-safe. */
final class Histories {
  private final Lake lake;
  private final Map<String, Optional<History>> tables = new HashMap<>();
  private @Nullable Table ledger;

  Histories(Lake lake) {
    this.lake = lake;
  }

  Lake lake() {
    return lake;
  }

  /** Empty if there is no such table. */
  Optional<History> of(String name) {
    return tables.computeIfAbsent(name, this::load);
  }

  /** Gives the ledger's rows that pass, in no order. */
  void scan(Expression filter, Consumer<Record> rows) {
    if (ledger == null) {
      this.ledger = new Ledger(lake).table();
    }

    try (CloseableIterable<Record> records = IcebergGenerics.read(ledger).where(filter).build()) {
      records.forEach(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The ledger's rows for a snapshot id, of whichever table. */
  List<Record> rowsOf(long snapshotId) {
    List<Record> rows = new ArrayList<>();
    scan(Expressions.equal("snapshot_id", snapshotId), rows::add);
    return rows;
  }

  private Optional<History> load(String name) {
    // Only a ledger that is loaded after a table is sure to have what has expired from it.
    this.ledger = null;
    try {
      return Optional.of(new History(this, name, lake.catalog().loadTable(Lake.identifier(name))));
    } catch (NoSuchTableException e) {
      return Optional.empty();
    }
  }
}
