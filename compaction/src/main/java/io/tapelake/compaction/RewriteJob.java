package io.tapelake.compaction;

import io.tapelake.jobs.BatchCluster;
import io.tapelake.jobs.LocalBatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.flink.api.common.operators.Order;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.SerializableFunction;
import org.apache.iceberg.util.SerializationUtil;

/** Writes the new files of a rewrite, as a Flink batch job. It commits nothing. */
final class RewriteJob {
  /** Up to this many bytes of input are rewritten in less time than a cluster takes to start. */
  static final long SMALL_BYTES = 1 << 20;

  private static final long HEAP_PER_TASK = 256L << 20;
  private static final long MOST_RUN_BYTES = 64L << 20;
  private static final int CLUSTER_RUN_BYTES = 32 << 20;
  private static final TypeInformation<byte[]> BYTES =
      PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;
  private static final TypeInformation<Tuple3<Long, String, byte[]>> SLICES =
      Types.TUPLE(Types.LONG, Types.STRING, BYTES);

  private final BatchCluster cluster;
  private final long smallBytes;
  private final int tasks;
  private final int runBytes;

  RewriteJob(long smallBytes, int tasks, int runBytes) {
    this(BatchCluster.IN_PROCESS, smallBytes, tasks, runBytes);
  }

  private RewriteJob(BatchCluster cluster, long smallBytes, int tasks, int runBytes) {
    this.cluster = cluster;
    this.smallBytes = smallBytes;
    this.tasks = tasks;
    this.runBytes = runBytes;
  }

  /** With as many tasks as this process has cores and memory for. */
  static RewriteJob forThisProcess() {
    long heap = Runtime.getRuntime().maxMemory();
    int cores = Runtime.getRuntime().availableProcessors();
    int tasks = (int) Math.max(1, Math.min(cores, heap / HEAP_PER_TASK));
    return new RewriteJob(SMALL_BYTES, tasks, (int) Math.min(MOST_RUN_BYTES, heap / tasks / 10));
  }

  /** The heap of a task manager is not known here, so a run is what a small slot can hold. */
  static RewriteJob onCluster(int tasks) {
    return new RewriteJob(BatchCluster.OF_CLIENT, SMALL_BYTES, tasks, CLUSTER_RUN_BYTES);
  }

  /** Each group is of one partition, and its rows keep their order. */
  List<Written> join(RewriteTarget planned, List<List<FileScanTask>> groups) {
    RewriteTarget target = placed(planned);
    Stage.Factory<List<FileScanTask>, Written> join = () -> new JoinFiles(target);
    return isSmall(groups)
        ? here(join, groups)
        : inFlink(
            target,
            environment ->
                write(source(environment, groups), join, SerializationUtil::deserializeFromBytes));
  }

  /** The new files are sorted, and those of one partition do not overlap. */
  List<Written> sort(RewriteTarget planned, SettledLayout layout, List<FileScanTask> files) {
    RewriteTarget target = placed(planned);
    int run = runBytes;
    Stage.Factory<List<FileScanTask>, Slice> read = () -> new SortRuns(target, layout, run);
    Stage.Factory<Slice, Written> merge = () -> new MergeSlices(target, layout);
    List<List<FileScanTask>> shares = shares(files);
    if (isSmall(shares)) {
      List<Slice> slices = here(read, shares);
      slices.sort(Comparator.comparing(Slice::firstKey));
      return here(merge, slices);
    }

    StageOperator<byte[], List<FileScanTask>, Slice, Tuple3<Long, String, byte[]>> reading =
        new StageOperator<>(read, SerializationUtil::deserializeFromBytes, Slice::tuple);
    return inFlink(
        target,
        environment ->
            write(
                source(environment, shares)
                    .transform("Sort runs", SLICES, reading)
                    .uid("rewrite-read")
                    .setParallelism(environment.getParallelism())
                    .partitionCustom((Long place, int n) -> Math.floorMod(place, n), s -> s.f0)
                    .fullWindowPartition()
                    .sortPartition(1, Order.ASCENDING)
                    .uid("rewrite-sort"),
                merge,
                Slice::of));
  }

  private RewriteTarget placed(RewriteTarget target) {
    return cluster == BatchCluster.IN_PROCESS ? target : target.elsewhere();
  }

  private boolean isSmall(List<List<FileScanTask>> groups) {
    return groups.stream().flatMap(List::stream).mapToLong(FileScanTask::length).sum()
        <= smallBytes;
  }

  /** Files for each task, evened out by size. In one list they share the text of their schema. */
  private List<List<FileScanTask>> shares(List<FileScanTask> files) {
    List<List<FileScanTask>> shares = new ArrayList<>();
    long[] bytes = new long[tasks];
    IntStream.range(0, tasks).forEach(unused -> shares.add(new ArrayList<>()));
    for (FileScanTask file : files) {
      int least = 0;
      for (int i = 1; i < tasks; i++) {
        least = bytes[i] < bytes[least] ? i : least;
      }

      shares.get(least).add(file);
      bytes[least] += file.length();
    }

    return shares;
  }

  // Iceberg's JSON of a scan task cannot hold a delete file of another partition spec.
  private static DataStream<byte[]> source(
      StreamExecutionEnvironment environment, List<List<FileScanTask>> groups) {
    return environment
        .fromData(groups.stream().map(SerializationUtil::serializeToBytes).toList(), BYTES)
        .uid("rewrite-files")
        .rebalance();
  }

  private static <W, I> DataStream<byte[]> write(
      DataStream<W> input, Stage.Factory<I, Written> stage, SerializableFunction<W, I> unwrap) {
    return input
        .transform(
            "Write files",
            BYTES,
            new StageOperator<>(stage, unwrap, SerializationUtil::serializeToBytes))
        .uid("rewrite-write")
        // Left to itself, Flink would size the stage by the few bytes that name the files.
        .setParallelism(input.getExecutionEnvironment().getParallelism());
  }

  private List<Written> inFlink(
      RewriteTarget target, Function<StreamExecutionEnvironment, DataStream<byte[]>> job) {
    Configuration config = new Configuration();
    // Flink splits the setting at these.
    if (!target.scratch().matches(".*[,:].*")) {
      config.set(CoreOptions.TMP_DIRS, target.scratch());
    }

    List<Written> written = new ArrayList<>();
    try (StreamExecutionEnvironment environment = cluster.environment(tasks, config);
        CloseableIterator<byte[]> results =
            job.apply(environment).executeAndCollect("tapelake-rewrite " + target.table().name())) {
      results.forEachRemaining(bytes -> written.add(SerializationUtil.deserializeFromBytes(bytes)));
    } catch (Exception e) {
      throw LocalBatch.failure("rewrite " + target.table().name(), e);
    }

    return written;
  }

  private static <I, O> List<O> here(Stage.Factory<I, O> factory, List<I> inputs) {
    List<O> outputs = new ArrayList<>();
    try (Stage<I, O> stage = factory.create()) {
      for (I input : inputs) {
        stage.accept(input, outputs::add);
      }

      stage.finish(outputs::add);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write a rewritten file: " + e.getMessage(), e);
    }

    return outputs;
  }
}
