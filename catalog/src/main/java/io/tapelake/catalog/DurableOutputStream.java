package io.tapelake.catalog;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.iceberg.io.PositionOutputStream;

/** Writes a file and, on closing, syncs it and its folder, so no commit can name a lost file. */
final class DurableOutputStream extends PositionOutputStream {
  private static final int BUFFER_BYTES = 64 * 1024;

  private final Path path;
  private final Path folder;
  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private long position;
  private boolean closed;

  DurableOutputStream(Path path, StandardOpenOption creation) throws IOException {
    this.path = path;
    this.folder = Objects.requireNonNull(path.getParent(), "folder");
    makeFolder(folder);
    this.channel =
        FileChannel.open(
            path, creation, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    makeRoom();
    buffer.put((byte) value);
    this.position++;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    for (int done = 0; done < length; ) {
      makeRoom();
      int count = Math.min(length - done, buffer.remaining());
      buffer.put(bytes, offset + done, count);
      done += count;
    }

    this.position += length;
  }

  @Override
  public void flush() throws IOException {
    buffer.flip();
    try {
      while (buffer.hasRemaining()) {
        channel.write(buffer);
      }
    } catch (IOException e) {
      throw new IOException("Cannot write " + path + ": " + e, e);
    } finally {
      buffer.compact();
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }

    this.closed = true;
    try (channel) {
      flush();
      channel.force(true);
    }

    sync(folder);
  }

  private void makeRoom() throws IOException {
    if (closed) {
      throw new IOException("Cannot write " + path + ": it is closed");
    }

    if (!buffer.hasRemaining()) {
      flush();
    }
  }

  private static void makeFolder(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      makeFolder(parent);
      // Unlike createDirectory, this does not mind another writer getting there first.
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    }
  }
}
