package io.tapelake.compaction;

import java.util.Collection;
import java.util.Locale;
import org.apache.iceberg.DataFile;

/** Numbers of things, in words. */
final class Amounts {
  private Amounts() {}

  static String count(long count, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", count, thing, count == 1 ? "" : "s");
  }

  static String files(Collection<DataFile> files) {
    long bytes = files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
    return String.format(Locale.ROOT, "%s (%,.1f MB)", count(files.size(), "file"), bytes / 1e6);
  }
}
