package io.tapelake.faults.truth;

import org.apache.iceberg.Files;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads the warehouse with Iceberg's own classes. It is public for Iceberg to load it by name. */
public final class ReadOnlyFiles implements FileIO {
  private static final long serialVersionUID = 1;

  public ReadOnlyFiles() {}

  @Override
  public InputFile newInputFile(String location) {
    return new Named(location, Files.localInput(location.replaceFirst("^file:/*", "/")));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    throw new UnsupportedOperationException("Cannot write " + location);
  }

  @Override
  public void deleteFile(String location) {
    throw new UnsupportedOperationException("Cannot delete " + location);
  }

  /** Keeps the location as the manifests spell it. */
  private record Named(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }
}
