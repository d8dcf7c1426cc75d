package io.tapelake.queries.book;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.tapelake.events.TapelakeException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The stored form of checkpoints: a version, and then zigzag varints and texts. */
final class Packed {
  /** Raise it when the bytes change, or the book that some events give. Others are made again. */
  static final int VERSION = 1;

  interface Writer {
    void write(Out out) throws IOException;
  }

  interface Reader<T> {
    T read(In in) throws IOException;
  }

  private Packed() {}

  static byte[] write(Writer writer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    CodedOutputStream stream = CodedOutputStream.newInstance(bytes);
    try {
      Out out = new Out(stream);
      out.number(VERSION);
      writer.write(out);
      stream.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return bytes.toByteArray();
  }

  static <T> T read(byte[] bytes, Reader<T> reader) {
    In in = new In(CodedInputStream.newInstance(bytes));
    try {
      long version = in.number();
      if (version != VERSION) {
        throw new IOException("it has version " + version + ", not " + VERSION);
      }

      return reader.read(in);
    } catch (IOException e) {
      throw new TapelakeException("Cannot read a book checkpoint: " + e.getMessage(), e);
    }
  }

  record Out(CodedOutputStream stream) {
    void number(long value) throws IOException {
      stream.writeSInt64NoTag(value);
    }

    void flag(boolean value) throws IOException {
      stream.writeBoolNoTag(value);
    }

    void text(String value) throws IOException {
      stream.writeStringNoTag(value);
    }

    void tally(Tally tally) throws IOException {
      number(tally.count);
      number(tally.firstNs);
    }
  }

  record In(CodedInputStream stream) {
    long number() throws IOException {
      return stream.readSInt64();
    }

    boolean flag() throws IOException {
      return stream.readBool();
    }

    String text() throws IOException {
      return stream.readString();
    }

    void tally(Tally tally) throws IOException {
      tally.add(number(), number());
    }
  }
}
