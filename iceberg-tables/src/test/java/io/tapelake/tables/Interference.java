package io.tapelake.tables;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A real table, with something happening just as a commit goes to the catalog. */
record Interference(TableOperations real, Consumer<Runnable> aroundCommit)
    implements TableOperations {

  /** Runs the rival once, after all of the first try's checks have passed. */
  static Table beforeCommit(Table table, Runnable rival) {
    AtomicBoolean isFirst = new AtomicBoolean(true);
    return around(
        table,
        commit -> {
          if (isFirst.getAndSet(false)) {
            rival.run();
          }

          commit.run();
        });
  }

  static Table losingReplies(Table table) {
    return around(
        table,
        commit -> {
          commit.run();
          throw new CommitStateUnknownException(new IOException("lost reply"));
        });
  }

  private static Table around(Table table, Consumer<Runnable> aroundCommit) {
    return new BaseTable(
        new Interference(((HasTableOperations) table).operations(), aroundCommit), table.name());
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    aroundCommit.accept(() -> real.commit(base, metadata));
  }

  @Override
  public TableMetadata current() {
    return real.current();
  }

  @Override
  public TableMetadata refresh() {
    return real.refresh();
  }

  @Override
  public FileIO io() {
    return real.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return real.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return real.locationProvider();
  }
}
