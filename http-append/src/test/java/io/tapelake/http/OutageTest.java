package io.tapelake.http;

import static io.tapelake.http.RunningFeed.line;
import static io.tapelake.http.RunningFeed.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.http.RunningFeed.Answer;
import java.net.ConnectException;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class OutageTest {
  private final MemoryGateway kafka = new MemoryGateway();

  @Test
  void whileKafkaIsAwayTheAnswerIs503AndThenTheSinkIsReopened() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      feed.post("oms", lines(1, 2));
      kafka.beforeCommit = MemoryGateway::fail;
      kafka.beforeOpen = MemoryGateway::fail;

      Answer answer = feed.post("oms", lines(3, 4));

      assertThat(answer.status()).isEqualTo(503);
      assertThat(answer.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(answer.json().toString()).doesNotContain("broker-7", "next_sequence");
      assertThat(feed.get("oms").status()).isEqualTo(503);

      kafka.beforeCommit = () -> {};
      kafka.beforeOpen = () -> {};

      assertThat(feed.get("oms").number("next_sequence")).isEqualTo(3);
      assertThat(feed.post("oms", lines(3, 4)).number("stored")).isEqualTo(2);
      assertThat(kafka.column("flags")).hasSize(4).containsOnlyNulls();
      assertThat(kafka.said)
          .containsExactly(
              "Sender oms is told to try again. Cannot use Kafka at broker-7: it is away.",
              "Sender oms is served again.");
    }

    assertThat(kafka.closed).hasValue(2);
  }

  @Test
  void aCommitWhoseAnswerWasLostIsNotDoubled() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      kafka.afterCommit = MemoryGateway::fail;
      assertThat(feed.post("oms", lines(1, 2)).status()).isEqualTo(503);
      kafka.afterCommit = () -> {};

      assertThat(feed.post("oms", lines(1, 2)).number("already_stored")).isEqualTo(2);
      assertThat(kafka.column("sequence")).containsExactly(1L, 2L);
    }
  }

  @Test
  void aRequestThatWasHalfCommittedIsCompletedByItsRetry() throws Exception {
    AtomicInteger commits = new AtomicInteger();
    kafka.messagesPerCommit = 2;
    kafka.beforeCommit =
        () -> {
          if (commits.incrementAndGet() == 2) {
            MemoryGateway.fail();
          }
        };
    try (RunningFeed feed = new RunningFeed(kafka)) {
      assertThat(feed.post("oms", lines(1, 5)).status()).isEqualTo(503);
      assertThat(feed.post("oms", lines(1, 5)).number("stored")).isEqualTo(3);
      assertThat(kafka.column("sequence")).containsExactly(1L, 2L, 3L, 4L, 5L);
    }
  }

  @Test
  void aCommitThatHangsGives503() throws Exception {
    Semaphore gate = new Semaphore(0);
    kafka.beforeCommit = gate::acquireUninterruptibly;
    try (RunningFeed feed = new RunningFeed(kafka, "commit-timeout-ms", "100")) {
      assertThat(feed.post("oms", lines(1, 2)).status()).isEqualTo(503);
      assertThat(feed.get("oms").status()).isEqualTo(503);
      gate.release(Integer.MAX_VALUE);

      Answer retry;
      do {
        retry = feed.post("oms", lines(1, 2));
      } while (retry.status() == 503);

      assertThat(retry.number("last_sequence")).isEqualTo(2);
      assertThat(kafka.column("sequence")).containsExactly(1L, 2L);
    }
  }

  @Test
  void aWaitingSenderHoldsUpNoOtherAndIsAnsweredBeforeTheFeedStops() throws Exception {
    Semaphore entered = new Semaphore(0);
    Semaphore gate = new Semaphore(0);
    kafka.beforeCommit =
        () -> {
          kafka.beforeCommit = () -> {};
          entered.release();
          gate.acquireUninterruptibly();
        };
    RunningFeed feed = new RunningFeed(kafka, "commit-timeout-ms", "50000");
    CompletableFuture<Answer> waiting =
        CompletableFuture.supplyAsync(() -> feed.post("slow", line(1, "")));
    entered.acquire();
    assertThat(feed.post("quick", line(1, "")).status()).isEqualTo(200);

    feed.interrupt();
    while (feed.get("quick").status() != 503) {
      Thread.onSpinWait();
    }

    gate.release();
    feed.join();

    assertThat(waiting.get().number("stored")).isEqualTo(1);
    assertThatThrownBy(() -> new Socket(feed.base.getHost(), feed.base.getPort()).close())
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("refused");
  }

  @Test
  void aNewDayLetsGoOfOldChannelsAndKeepsABusySendersOrders() throws Exception {
    try (RunningFeed feed = new RunningFeed(kafka)) {
      feed.clock.set("2026-03-10T23:59:58Z");
      feed.post("oms:9", line(1, ""));
      feed.post("oms:10", line(1, "").replace("O1", "P"));
      feed.clock.set("2026-03-11T00:00:01Z");

      feed.post("oms:11", line(1, "").replace("NEW", "CANCEL"));

      assertThat(kafka.closed).hasValue(1);
      assertThat(kafka.replays).hasValue(1);
      assertThat(kafka.column("order_id"))
          .containsExactly("http/oms:9/1/O1", "http/oms:10/1/P", "http/oms:9/1/O1");
      assertThat(feed.post("oms:9", line(1, "")).number("already_stored")).isEqualTo(1);
    }
  }
}
