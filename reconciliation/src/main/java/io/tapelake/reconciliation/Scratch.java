package io.tapelake.reconciliation;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Pages of numbers in a temporary file, which keeps a day of ITCH out of the heap. */
final class Scratch implements AutoCloseable {
  static final int PAGE = 1024;

  private static final int SEGMENT_BYTES = 8 << 20;

  private @Nullable FileChannel file;
  private LongBuffer segment = LongBuffer.allocate(0);

  /** A new page of zeros. */
  LongBuffer page() {
    if (!segment.hasRemaining()) {
      grow();
    }

    LongBuffer page = segment.slice(segment.position(), PAGE);
    segment.position(segment.position() + PAGE);
    return page;
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        // A mapping would hold the disk space until it is collected.
        try (FileChannel open = file) {
          open.truncate(0);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void grow() {
    try {
      if (file == null) {
        this.file =
            FileChannel.open(
                Files.createTempFile("tapelake-reconcile", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }

      // Written out first, since a full disk under a mapping cannot be caught.
      long start = file.size();
      ByteBuffer zeros = ByteBuffer.allocate(SEGMENT_BYTES);
      while (zeros.hasRemaining()) {
        file.write(zeros, start + zeros.position());
      }

      this.segment = file.map(FileChannel.MapMode.READ_WRITE, start, SEGMENT_BYTES).asLongBuffer();
    } catch (IOException e) {
      throw new TapelakeException(
          "Cannot keep 8 bytes for each message in %s: %s."
              .formatted(System.getProperty("java.io.tmpdir"), Words.firstLine(e)),
          e);
    }
  }
}
