package io.tapelake.faults;

import io.tapelake.catalog.LocalFileIO;
import io.tapelake.faults.StoreSwitch.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * The local store, whose writes fail while a {@link StoreSwitch} says so. It is public for Iceberg
 * to load it by name.
 */
public final class FaultyFileIO implements SupportsPrefixOperations {
  static final String SWITCH = "fault-test.switch";

  private static final long serialVersionUID = 1;

  private final LocalFileIO local = new LocalFileIO();

  public FaultyFileIO() {}

  @Override
  public void initialize(Map<String, String> properties) {
    local.initialize(properties);
  }

  @Override
  public Map<String, String> properties() {
    return local.properties();
  }

  @Override
  public InputFile newInputFile(String location) {
    return local.newInputFile(location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    Path path = Path.of(Objects.requireNonNull(properties().get(SWITCH)));
    return new Output(local.newOutputFile(location), new StoreSwitch(path));
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(location);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return local.listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    local.deletePrefix(prefix);
  }

  private final class Output implements OutputFile {
    private final OutputFile file;
    private final StoreSwitch store;

    Output(OutputFile file, StoreSwitch store) {
      this.file = file;
      this.store = store;
    }

    @Override
    public PositionOutputStream create() {
      return open(file::create);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(file::createOrOverwrite);
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return file.toInputFile();
    }

    private PositionOutputStream open(Supplier<PositionOutputStream> stream) {
      try {
        if (store.hits(Step.OPEN, location())) {
          throw new IOException("Input/output error");
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot create " + location() + ": " + e, e);
      }

      return new Stream(stream.get(), location(), store);
    }
  }

  private final class Stream extends PositionOutputStream {
    private final PositionOutputStream out;
    private final String location;
    private final StoreSwitch store;
    private boolean isClosed;

    Stream(PositionOutputStream out, String location, StoreSwitch store) {
      this.out = out;
      this.location = location;
      this.store = store;
    }

    @Override
    public long getPos() throws IOException {
      return out.getPos();
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      if (length > 0 && store.hits(Step.WRITE, location)) {
        out.write(bytes, offset, length / 2);
        throw new IOException("No space left on device");
      }

      out.write(bytes, offset, length);
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }

    @Override
    public void close() throws IOException {
      if (isClosed) {
        return;
      }

      this.isClosed = true;
      out.close();
      if (store.hits(Step.CLOSE, location)) {
        // As when an upload fails. A writer that overlooked this would commit a missing file.
        deleteFile(location);
        throw new IOException("Input/output error");
      }
    }
  }
}
