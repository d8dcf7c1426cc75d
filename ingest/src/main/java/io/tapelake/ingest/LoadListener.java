package io.tapelake.ingest;

/** Hears how the reading of a file goes, on the thread that reads it. */
public interface LoadListener {
  /**
   * Called often.
   *
   * @param size the file's size on disk, or 0 for a pipe
   */
  default void progress(long bytesRead, long size) {}

  /** Takes a whole sentence. */
  default void warn(String warning) {}
}
