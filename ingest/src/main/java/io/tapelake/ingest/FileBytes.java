package io.tapelake.ingest;

import io.tapelake.events.FeedException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** The content of a file or pipe, with gzip undone. An archive that is cut off just ends. */
final class FileBytes extends InputStream {
  private static final int BUFFER_BYTES = 64 << 10;

  private final BoundedInputStream disk;
  private final InputStream content;
  private final boolean compressed;
  private final long size;
  private final LoadListener listener;
  private boolean cutOff;

  FileBytes(Path path, LoadListener listener) throws IOException {
    this.listener = listener;
    this.size = Files.isRegularFile(path) ? Files.size(path) : 0;
    // Unlike a channel's stream, this one works on a pipe.
    this.disk =
        BoundedInputStream.builder().setInputStream(new FileInputStream(path.toFile())).get();
    try {
      InputStream buffered = new BufferedInputStream(disk, BUFFER_BYTES);
      buffered.mark(2);
      byte[] magic = buffered.readNBytes(2);
      this.compressed = GzipCompressorInputStream.matches(magic, magic.length);
      buffered.reset();
      this.content = compressed ? gunzip(buffered) : buffered;
    } catch (IOException | RuntimeException e) {
      disk.close();
      throw e;
    }
  }

  /** Gzip's checksum comes last, when damaged messages would already be stored. */
  static void requireIntact(Path path) throws IOException {
    try (FileBytes bytes = new FileBytes(path, new LoadListener() {})) {
      if (bytes.compressed) {
        bytes.transferTo(OutputStream.nullOutputStream());
      }
    }
  }

  boolean isCutOff() {
    return cutOff;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 1 ? one[0] & 0xFF : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (cutOff) {
      return -1;
    }

    try {
      int count = content.read(target, offset, length);
      listener.progress(disk.getCount(), size);
      return count;
    } catch (EOFException e) {
      cutOff = true;
      return -1;
    } catch (IOException e) {
      if (compressed) {
        throw damaged(e);
      }

      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  // The JDK's reader ignores whatever follows an archive, and on a pipe can miss later members.
  private InputStream gunzip(InputStream in) {
    try {
      return GzipCompressorInputStream.builder()
          .setInputStream(in)
          .setDecompressConcatenated(true)
          .get();
    } catch (IOException e) {
      throw damaged(e);
    }
  }

  private FeedException damaged(IOException cause) {
    return new FeedException(
        "its gzip data is damaged at or before byte "
            + disk.getCount()
            + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")"));
  }
}
