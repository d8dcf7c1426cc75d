package io.tapelake.catalog;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/** Hears of each table that a connection creates or changes, once the catalog has accepted it. */
public interface CommitListener {
  /** Called on the committing thread. What it throws is logged, and does not fail the commit. */
  void committed(TableIdentifier table, TableMetadata metadata);
}
