package io.tapelake.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.TapelakeException;
import io.tapelake.events.live.LiveFeed;
import java.net.BindException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SupervisorTest {
  private final List<String> log = new CopyOnWriteArrayList<>();
  private int runs;

  @Test
  void aFeedThatFailsIsRunAgainUntilItIsStopped() throws InterruptedException {
    CountDownLatch steady = new CountDownLatch(1);
    Supervisor supervisor =
        supervise(
            gateway -> {
              if (++runs == 2) {
                throw new OutOfMemoryError("no room");
              }

              gateway.ready("listens");
              if (runs == 1) {
                throw new TapelakeException("Kafka is away.");
              }

              steady.countDown();
              new CountDownLatch(1).await();
            });

    supervisor.start();
    steady.await();
    supervisor.stop();
    supervisor.awaitEnd();

    assertThat(log).hasSize(4).startsWith("Feed f listens.").endsWith("Feed f listens.");
    assertThat(log.get(1)).startsWith("Feed f: Kafka is away. Starting again");
    assertThat(log.get(2)).contains("no room");
  }

  @Test
  void aFeedThatNeverBecomesReadyFailsItsStart() {
    Supervisor supervisor =
        supervise(
            gateway -> {
              runs++;
              throw new BindException("Address already in use");
            });

    assertThatThrownBy(supervisor::start)
        .hasMessageContainingAll("Cannot start feed f.", "Address already in use");
    supervisor.awaitEnd();
    assertThat(runs).isEqualTo(1);
  }

  private Supervisor supervise(LiveFeed feed) {
    return new Supervisor("f", feed, null, log::add, Duration.ofMillis(1));
  }
}
