package io.tapelake.catalog;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Objects;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads a file through a buffer, since Parquet and Avro read their headers a byte at a time. */
final class LocalInputStream extends SeekableInputStream {
  private static final int BUFFER_BYTES = 16 * 1024;
  // The JDK keeps, for each thread, a native buffer as large as that thread's largest read.
  private static final int LARGEST_READ_BYTES = 1024 * 1024;

  private final SeekableByteChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
  private long channelPosition;

  LocalInputStream(SeekableByteChannel channel) {
    this.channel = channel;
  }

  @Override
  public long getPos() {
    return channelPosition - buffer.remaining();
  }

  @Override
  public void seek(long position) throws IOException {
    if (position < 0) {
      throw new EOFException("Cannot seek to byte " + position);
    }

    long bufferStart = channelPosition - buffer.limit();
    if (position >= bufferStart && position <= channelPosition) {
      buffer.position((int) (position - bufferStart));
    } else {
      channel.position(position);
      this.channelPosition = position;
      buffer.limit(0);
    }
  }

  @Override
  public int read() throws IOException {
    return fill() ? Byte.toUnsignedInt(buffer.get()) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    ByteBuffer target = ByteBuffer.wrap(bytes, offset, length);
    // Never stop short of the file's end: some of Iceberg's callers read only once.
    while (target.hasRemaining()) {
      if (!readSome(target)) {
        return target.position() == offset ? -1 : target.position() - offset;
      }
    }

    return length;
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private boolean readSome(ByteBuffer target) throws IOException {
    int count;
    if (!buffer.hasRemaining() && target.remaining() >= BUFFER_BYTES) {
      buffer.limit(0);
      count =
          readChannel(
              target.slice(target.position(), Math.min(target.remaining(), LARGEST_READ_BYTES)));
    } else {
      count = fill() ? Math.min(target.remaining(), buffer.remaining()) : 0;
      target.put(target.position(), buffer, buffer.position(), count);
      buffer.position(buffer.position() + count);
    }

    target.position(target.position() + count);
    return count > 0;
  }

  private boolean fill() throws IOException {
    if (!buffer.hasRemaining()) {
      buffer.clear();
      try {
        readChannel(buffer);
      } finally {
        buffer.flip();
      }
    }

    return buffer.hasRemaining();
  }

  private int readChannel(ByteBuffer target) throws IOException {
    int count = Math.max(0, channel.read(target));
    this.channelPosition += count;
    return count;
  }
}
