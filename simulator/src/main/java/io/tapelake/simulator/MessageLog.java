package io.tapelake.simulator;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A live feed's messages, numbered from 1 and kept on disk so that any can be sent again. One
 * thread appends, and any may read.
 */
final class MessageLog implements Closeable {

  private final FileChannel data;

  /** Where each message ends, after a zero for where the first starts. */
  private final FileChannel ends;

  private final AtomicLong count = new AtomicLong();
  private volatile boolean complete;

  MessageLog(Path folder) throws IOException {
    this.data = open(folder);
    this.ends = open(folder);
    append(ends, ByteBuffer.allocate(Long.BYTES));
  }

  long count() {
    return count.get();
  }

  /** Whether the day is over and has no message with this number. */
  boolean endsBefore(long number) {
    return complete && number > count.get();
  }

  void add(ByteBuffer message) throws IOException {
    append(data, message);
    append(ends, ByteBuffer.allocate(Long.BYTES).putLong(0, data.position()));
    count.incrementAndGet();
  }

  void complete() {
    this.complete = true;
  }

  ByteBuffer read(long number) throws IOException {
    ByteBuffer bounds = read(ends, (number - 1) * Long.BYTES, 2 * Long.BYTES);
    long start = bounds.getLong();
    return read(data, start, (int) (bounds.getLong() - start));
  }

  @Override
  public void close() throws IOException {
    try (data;
        ends) {
      complete();
    }
  }

  private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, position + bytes.position()) < 0) {
        throw new IOException("A spool file is cut short");
      }
    }

    return bytes.flip();
  }

  private static void append(FileChannel file, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
  }

  private static FileChannel open(Path folder) throws IOException {
    return FileChannel.open(
        Files.createTempFile(folder, "feed", ".spool"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }
}
