package io.tapelake.compaction;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;

/** Chooses which small files to join. */
final class Bins {
  private static final int LEAST_FILES = 3;

  private Bins() {}

  /** Takes files in the order of their commits, and keeps that order within each group. */
  static List<List<DataFile>> of(List<DataFile> files, long fileBytes) {
    Map<List<Object>, List<DataFile>> partitions = new LinkedHashMap<>();
    for (DataFile file : files) {
      if (file.fileSizeInBytes() < fileBytes / 2) {
        partitions
            .computeIfAbsent(List.of(file.specId(), file.partition()), key -> new ArrayList<>())
            .add(file);
      }
    }

    List<List<DataFile>> bins = new ArrayList<>();
    for (List<DataFile> partition : partitions.values()) {
      List<DataFile> bin = new ArrayList<>();
      long bytes = 0;
      for (DataFile file : peers(partition)) {
        if (bytes + file.fileSizeInBytes() > fileBytes) {
          bins.add(bin);
          bin = new ArrayList<>();
          bytes = 0;
        }

        bin.add(file);
        bytes += file.fileSizeInBytes();
      }

      if (bin.size() >= LEAST_FILES) {
        bins.add(bin);
      }
    }

    return bins;
  }

  /**
   * Leaves out files that are larger than all smaller ones together. Otherwise a growing file would
   * be copied every hour, and each hour's snapshot would keep its copy.
   */
  private static List<DataFile> peers(List<DataFile> files) {
    long[] sizes = files.stream().mapToLong(DataFile::fileSizeInBytes).sorted().toArray();
    long smaller = Arrays.stream(sizes).sum();
    for (int i = sizes.length - 1; i > 0; i--) {
      long size = sizes[i];
      smaller -= size;
      if (size <= smaller) {
        return files.stream().filter(file -> file.fileSizeInBytes() <= size).toList();
      }
    }

    return List.of();
  }
}
