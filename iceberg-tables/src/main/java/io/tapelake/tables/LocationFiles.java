package io.tapelake.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.JsonUtil;

/**
 * The files that hold {@link TableLocation}s: {@code FOLDER/TABLE-UUID/RANDOM.json}. None is ever
 * overwritten or renamed, so they need nothing that an object store lacks.
 */
record LocationFiles(SupportsPrefixOperations io, String folder) {
  private static final int LISTINGS = 20;

  record Stored(String file, TableLocation location) {}

  /**
   * What a folder held.
   *
   * @param unreadable files that are being written, or whose writer died, or of a later version
   */
  record Found(List<Stored> records, List<FileInfo> unreadable) {}

  Found all() {
    return read(folder + "/");
  }

  Found of(UUID table) {
    return read(folder + "/" + table + "/");
  }

  void write(TableLocation location) {
    String file = folder + "/" + location.uuid() + "/" + UUID.randomUUID() + ".json";
    try (OutputStream out = io.newOutputFile(file).create()) {
      out.write((location.toJson() + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + file + ": " + e.getMessage(), e);
    }
  }

  private Found read(String prefix) {
    for (int listing = 1; ; listing++) {
      try {
        return readOnce(prefix);
      } catch (NotFoundException e) {
        // A newer record has taken that one's place, and the listing may have missed it.
        if (listing == LISTINGS) {
          throw e;
        }
      }
    }
  }

  private Found readOnce(String prefix) {
    Found found = new Found(new ArrayList<>(), new ArrayList<>());
    for (FileInfo file : io.listPrefix(prefix)) {
      try (InputStream in = io.newInputFile(file.location()).newStream()) {
        TableLocation location = TableLocation.fromJson(JsonUtil.mapper().readTree(in));
        found.records().add(new Stored(file.location(), location));
      } catch (JsonProcessingException | IllegalArgumentException e) {
        found.unreadable().add(file);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read " + file.location() + ": " + e.getMessage(), e);
      }
    }

    return found;
  }
}
