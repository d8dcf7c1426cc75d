package io.tapelake.events;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;

/** A kind of feed file. Implementations hold no state between files. */
public interface FileFormat {
  /** How many bytes of a file's start {@link #recognizes} is given, if the file has that many. */
  int HEAD_BYTES = 256 << 10;

  /** What people call it, such as "FIX log". */
  String name();

  /** The values of {@link DecodeOptions#protocol()} that such a file can hold. */
  Set<String> protocols();

  /** Whether a file that starts with these bytes, after decompression, is of this kind. */
  boolean recognizes(byte[] head);

  /**
   * Reads the stream to its end. The result does not depend on how reads are split.
   *
   * @throws FeedException if the file as a whole cannot be read. A bad message is no such case
   */
  void decode(InputStream in, DecodeOptions options, MessageSink sink) throws IOException;
}
