package io.tapelake.tables;

import java.time.Instant;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a table's current snapshot and all later ones from expiring, for work that must check at
 * its end what was committed since its start. It is a tag, which lapses after {@link
 * FileAge#LIMIT}.
 */
public final class Pin implements AutoCloseable {
  private static final String PREFIX = "tapelake-pin-";
  private static final Pattern NAME = Pattern.compile(PREFIX + "([0-9]{1,15})-.*");

  private final Table table;
  private final String tag;

  /** Pins the table as it is now. */
  public Pin(Table table) {
    this.table = table;
    this.tag = PREFIX + System.currentTimeMillis() + "-" + UUID.randomUUID();
    table.refresh();
    Snapshot current = table.currentSnapshot();
    if (current != null) {
      table.manageSnapshots().createTag(tag, current.snapshotId()).commit();
    }
  }

  /** When the pin with this tag lapses, or null if the tag is no pin. */
  public static @Nullable Instant end(String tag) {
    Matcher name = NAME.matcher(tag);
    return name.matches()
        ? Instant.ofEpochMilli(Long.parseLong(name.group(1))).plus(FileAge.LIMIT)
        : null;
  }

  @Override
  public void close() {
    table.refresh();
    if (table.refs().containsKey(tag)) {
      table.manageSnapshots().removeTag(tag).commit();
    }
  }
}
