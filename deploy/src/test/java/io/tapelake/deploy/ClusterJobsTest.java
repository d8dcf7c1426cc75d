package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterJobsTest {
  private static final Map<String, String> WITH_STORAGE =
      Map.of("execution.checkpointing.dir", "file:///checkpoints");

  @TempDir Path folder;

  /** A savepoint finds its operators by these, so they never change. */
  @ParameterizedTest
  @CsvSource({
    "ARCHIVE, archive-read archive-write archive-commit archive-end",
    "DERIVE, derive-executions derive-executions-end derive-commits derive-commits-end derive-locations derive-locations-end",
    "LIVE, live-read live-detect live-end"
  })
  void everyOperatorKeepsItsId(Job job, String ids) {
    assertThat(graph(job, null, WITH_STORAGE).getStreamNodes())
        .extracting(StreamNode::getTransformationUID)
        .containsExactlyInAnyOrder(ids.split(" "));
  }

  @Test
  void theLiveJobUsesRocksDbUnlessTheClusterSaysOtherwise() {
    Map<String, String> chosen = new HashMap<>(WITH_STORAGE);
    chosen.put("state.backend.type", "hashmap");

    assertThat(graph(Job.LIVE, null, WITH_STORAGE).getJobConfiguration().toMap())
        .containsEntry("state.backend.type", "rocksdb");
    assertThat(graph(Job.LIVE, null, chosen).getJobConfiguration().toMap())
        .containsEntry("state.backend.type", "hashmap");
  }

  @Test
  void theLiveJobNeedsAPlaceForCheckpoints() {
    assertThatThrownBy(() -> graph(Job.LIVE, null, Map.of()))
        .isInstanceOf(TapelakeException.class)
        .hasMessageContaining("execution.checkpointing.dir");
  }

  @Test
  void aGivenParallelismGoesUpToTheShards() {
    assertThat(graph(Job.LIVE, 5, WITH_STORAGE).getStreamNodes())
        .extracting(StreamNode::getParallelism)
        .containsOnly(5);
    assertThat(graph(Job.LIVE, 50, WITH_STORAGE).getStreamNodes())
        .extracting(StreamNode::getParallelism)
        .containsOnly(8);
  }

  @Test
  void aMissingHomeIsNamed() {
    assertThatThrownBy(() -> new ClusterJobs(Home.at(folder.resolve("absent"))))
        .hasMessageContainingAll("absent", "no such folder");
  }

  private StreamGraph graph(Job job, Integer parallelism, Map<String, String> cluster) {
    Home home = Home.at(folder);
    Setup.complete(home);
    StreamExecutionEnvironment environment =
        new StreamExecutionEnvironment(Configuration.fromMap(cluster));
    new ClusterJobs(home).add(job, parallelism, environment);
    return environment.getStreamGraph();
  }
}
