package io.tapelake.compaction;

import java.time.Instant;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** The tags that Tapelake makes for itself, and commits that change only a table's metadata. */
final class Tags {
  private static final String HOURLY = "tapelake-hourly-";
  private static final String DAILY = "tapelake-daily-";
  private static final String FENCE = "tapelake-fence-";

  private Tags() {}

  static String hourly(Instant hour) {
    return HOURLY + hour.toString().replaceFirst(":.*", "");
  }

  static String daily(LocalDate day) {
    return DAILY + day;
  }

  static boolean isTier(String tag) {
    return tag.startsWith(HOURLY) || tag.startsWith(DAILY);
  }

  /**
   * A REST catalog lets an expiry remove a snapshot that was tagged after the expiry looked, along
   * with the tag. It can only be asked to check a tag by name. So a hold also makes this tag, whose
   * name follows from the snapshot, and an expiry commits only if there is none.
   */
  static String fence(long snapshotId) {
    return FENCE + snapshotId;
  }

  static boolean isFence(String tag) {
    return tag.startsWith(FENCE);
  }

  /** The age is stated because a table's own limit on the age of tags would apply otherwise. */
  static void set(TableMetadata.Builder metadata, String tag, long snapshotId) {
    metadata
        .removeRef(tag)
        .setRef(tag, SnapshotRef.tagBuilder(snapshotId).maxRefAgeMs(Long.MAX_VALUE).build());
  }

  /** The table as it was last loaded or refreshed. */
  static TableMetadata metadata(Table table) {
    return ((HasTableOperations) table).operations().current();
  }

  /**
   * Commits a change to the table as it was last loaded. The catalog applies it on top of whatever
   * was committed since, and checks only the tags that it sets. So it neither loses a race with a
   * writer of rows nor makes that writer lose one.
   */
  static void change(Table table, Consumer<TableMetadata.Builder> change) {
    TableOperations operations = ((HasTableOperations) table).operations();
    TableMetadata base = operations.current();
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    change.accept(builder);
    TableMetadata changed = builder.build();
    if (!changed.changes().isEmpty()) {
      operations.commit(base, changed);
    }
  }
}
