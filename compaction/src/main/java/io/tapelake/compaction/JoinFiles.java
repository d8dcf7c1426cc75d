package io.tapelake.compaction;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;

/** Copies each group of one partition's files to new files, in the order given. */
final class JoinFiles implements Stage<List<FileScanTask>, Written> {
  private final LiveRows reader;
  private final NewFiles files;

  JoinFiles(RewriteTarget target) {
    RowShape shape = new RowShape(target.schema());
    this.reader = target.newReader(shape);
    this.files = new NewFiles(target, shape);
  }

  @Override
  public void accept(List<FileScanTask> group, Consumer<Written> output) throws IOException {
    FileScanTask first = group.get(0);
    files.startPartition(first.spec(), first.partition());
    for (FileScanTask task : group) {
      reader.read(task, (row, starts) -> files.add(row));
    }
  }

  @Override
  public void finish(Consumer<Written> output) throws IOException {
    output.accept(files.finish(reader.tally()));
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
