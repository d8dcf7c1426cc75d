package io.tapelake.jobs;

import static io.tapelake.events.EventTable.MARKET_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.PipelineOptionsInternal;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.junit.jupiter.api.Test;

/** The ways in which stock sinks lose or double rows. {@code .ci/guards} names these tests. */
class ArchiveRestartTest extends ArchiveFixture {
  @Test
  void restartWithNoStateUnderTheSameJobIdCommitsAgain() throws Exception {
    String id = new JobID().toHexString();
    JobID first =
        start(ON_REQUEST, 1, noRestarts().set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, id));
    feed.publish(MARKET_DATA, 0, 100);
    for (int i = 0; i < 20; i++) {
      flink.checkpoint(first);
    }

    checkpointUntil(first, () -> stored(MARKET_DATA) >= 100);
    flink.cancelJobs();
    feed.publish(MARKET_DATA, 100, 200);

    // A cluster runs a job id only once. The new job's checkpoints count from 1 again.
    flink.close();
    flink = new TestCluster();
    JobID second =
        start(OFTEN, 1, noRestarts().set(PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID, id));

    assertThat(second).isEqualTo(first).hasToString(id);
    assertArrives(MARKET_DATA, 0, 200);
  }

  @Test
  void olderSavepointAtAnotherParallelismGoesOnFromTheTable() throws Exception {
    JobID first = start(OFTEN, 2, noRestarts());
    feed.publish(MARKET_DATA, 0, 100);
    assertArrives(MARKET_DATA, 0, 100);
    String savepoint = flink.savepoint(first, folder.resolve("savepoints").toUri().toString());
    feed.publish(MARKET_DATA, 100, 200);
    assertArrives(MARKET_DATA, 0, 200);
    flink.cancelJobs();

    feed.publish(MARKET_DATA, 200, 300);
    start(OFTEN, 3, noRestarts().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));

    assertArrives(MARKET_DATA, 0, 300);
  }

  @Test
  void startWithNoStateRereadsWhatWasReadAndNeverCommitted() throws Exception {
    JobID first = start(ON_REQUEST, 1, noRestarts());
    feed.send(Feed.batch(0));
    checkpointUntil(first, () -> stored(MARKET_DATA) >= 1);
    feed.send(Feed.batch(1));
    await(() -> marketDataFiles() == 2);
    flink.cancelJobs();

    start(OFTEN, 1, noRestarts());
    feed.send(Feed.batch(2));

    await(() -> next() == 3);
    assertThat(rows(MARKET_DATA))
        .extracting(ArchiveFixture::sequence)
        .containsExactlyInAnyOrder(0L, 1L, 2L);
  }

  @Test
  void theJobWaitsOutACatalogOutageAndCatchesUp() throws Exception {
    JobID job = start(OFTEN, 2, restarts());
    feed.publish(MARKET_DATA, 0, 100);
    assertArrives(MARKET_DATA, 0, 100);
    int port = URI.create(catalog.settings("test").properties().get("uri")).getPort();
    catalog.close();

    feed.publish(MARKET_DATA, 100, 200);
    await(() -> flink.hasRestarted(job));
    this.catalog = CatalogServer.start(folder, port, Map.of("test", "secret"));

    assertArrives(MARKET_DATA, 0, 200);
  }

  @Test
  void liveRowsAreCommittedAtEachCheckpointWhileABackfillIsHeld() throws Exception {
    JobID job = start(ON_REQUEST, 1, noRestarts());
    AtomicLong published = new AtomicLong();
    AtomicLong live = new AtomicLong(1_000_000);
    String bulk = feed.topic() + ".bulk";

    // Until one commit shows a later live row than a bulk row that is still held.
    await(
        () -> {
          feed.publish(MARKET_DATA, published.get(), published.addAndGet(20));
          long offset =
              feed.send(
                  Feed.batch(live.getAndIncrement())
                      .setPublishNs(System.currentTimeMillis() * 1_000_000));
          checkpointUntil(job, () -> next() > offset);
          return rows(MARKET_DATA).stream()
                  .filter(row -> row.getField("kafka_topic").equals(bulk))
                  .count()
              < published.get() - 40;
        });

    checkpointUntil(job, () -> stored(MARKET_DATA) >= published.get() + live.get() - 1_000_000);
    assertThat(rows(MARKET_DATA)).extracting(ArchiveFixture::sequence).doesNotHaveDuplicates();
  }

  @Test
  void failoverBetweenWritingAndCommittingNeitherLosesNorDoubles() throws Exception {
    JobID job = start(ON_REQUEST, 2, restarts());
    feed.publish(MARKET_DATA, 0, 100);
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 100);
    long committedFiles = marketDataFiles();
    feed.publish(MARKET_DATA, 100, 200);
    await(() -> marketDataFiles() > committedFiles);

    flink.replaceTaskManager();

    flink.awaitRunning(job, 1);
    assertThat(stored(MARKET_DATA)).isEqualTo(100);
    checkpointUntil(job, () -> stored(MARKET_DATA) >= 200);
    assertArrives(MARKET_DATA, 0, 200);
  }

  @Test
  void secondCopyOfTheJobIsTurnedAwayAndCarriesOnFromTheTable() throws Exception {
    JobID winner = start(ON_REQUEST, 1, noRestarts());
    JobID loser = start(ON_REQUEST, 1, restarts());
    feed.send(Feed.batch(0, 1));
    await(() -> marketDataFiles() == 2);
    flink.checkpoint(winner);

    checkpointThatMayFail(loser);

    flink.awaitRunning(loser, 1);
    feed.send(Feed.batch(2));
    checkpointUntil(loser, () -> stored(MARKET_DATA) >= 3);
    assertArrives(MARKET_DATA, 0, 3);
  }
}
