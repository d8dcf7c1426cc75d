package io.tapelake.tables;

import io.tapelake.events.TapelakeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/**
 * A file that is written and not yet committed looks like an orphan. So no writer commits one that
 * is older than {@link #LIMIT}, and orphans are removed only well after that.
 */
public final class FileAge {
  public static final Duration LIMIT = Duration.ofHours(24);

  private static final Pattern BEGUN = Pattern.compile("-at([0-9]{1,15})\\.parquet$");

  private FileAge() {}

  /** Call it on each try of a commit, with a time from before the first file was made. */
  public static void require(Table table, Instant begun, Instant now) {
    if (begun.plus(LIMIT).isBefore(now)) {
      throw new TapelakeException(
          "Cannot commit to %s: its files were begun at %s, and may since have been removed as orphans. Nothing is lost; the work has to be done again."
              .formatted(table.name(), begun));
    }
  }

  /** The same for files that are named with {@link #suffix}. */
  static void require(Table table, List<DataFile> files) {
    Instant now = Instant.now();
    for (DataFile file : files) {
      Matcher begun = BEGUN.matcher(file.location());
      if (begun.find()) {
        require(table, Instant.ofEpochMilli(Long.parseLong(begun.group(1))), now);
      }
    }
  }

  /** In its name, the time goes wherever the file's description does. */
  static String suffix(Instant begun) {
    return "at" + begun.toEpochMilli();
  }
}
