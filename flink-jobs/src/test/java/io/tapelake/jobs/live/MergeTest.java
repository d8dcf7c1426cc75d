package io.tapelake.jobs.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.detection.Alert;
import io.tapelake.detection.Engine;
import io.tapelake.detection.Reference;
import io.tapelake.detection.Thresholds;
import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each step also passes the merge through its stored form. */
class MergeTest {
  private static final Duration WAIT = Duration.ofMillis(500);
  private static final long START = 1_800_000_000_000L;
  private static final long MILLI = 1_000_000;

  private final List<String> released = new ArrayList<>();
  private Merge merge = new Merge(WAIT);
  private long now = START;
  private long completeNs;
  private long sequence;

  @BeforeEach
  void hearBothFeeds() throws IOException {
    publish("itch", 1);
    publish("fix", 1);
    assertThat(released).as("before other feeds have had their chance").isEmpty();
    pass(500);
    released.clear();
  }

  @Test
  void eventsGoInTimeOrderOnceEveryFeedHasPassedThem() throws IOException {
    publish("itch", 10, 30, 20);
    assertThat(released).isEmpty();

    publish("fix", 20, 25);

    assertThat(released).containsExactly("itch 10", "fix 20", "itch 20", "fix 25");
    assertThat(completeNs).isEqualTo(25);
  }

  @Test
  void batchesThatAreInOrderAreInterleavedAndResumeWhereTheyStopped() throws IOException {
    publish("itch", 10, 11, 30, 31);
    publish("itch", 32, 50);
    publish("fix", 11, 12, 31);
    publish("fix", 40);

    assertThat(released)
        .containsExactly(
            "itch 10", "fix 11", "itch 11", "fix 12", "itch 30", "fix 31", "itch 31", "itch 32",
            "fix 40");
  }

  @Test
  void aSilentFeedHoldsEventsForTheWaitAndNoLonger() throws IOException {
    publish("itch", 10);
    pass(499);
    assertThat(released).isEmpty();

    pass(1);

    assertThat(released).containsExactly("itch 10");
  }

  @Test
  void aQuietOrderFeedIsStillOnTimeButQuietMarketDataIsNotWaitedFor() throws IOException {
    publish("ouch", 2);
    pass(60_000);
    released.clear();
    publish("fix", 20);
    publish("ouch", 10, 20);

    assertThat(released).containsExactly("ouch 10", "fix 20");
  }

  @Test
  void aLateEventGoesAtOnce() throws IOException {
    publish("itch", 10);
    pass(500);
    publish("fix", 5);

    assertThat(released).containsExactly("itch 10", "fix 5");
    assertThat(completeNs).isEqualTo(10);
  }

  @Test
  void aClockThatIsHoursAheadMakesNoOtherFeedLate() throws IOException {
    publish("itch", now * MILLI);
    pass(2000);
    released.clear();
    publish("itch", now * MILLI);
    publish("fix", (now + 3_600_000) * MILLI);
    pass(500);

    assertThat(released).containsExactly("fix untimed", "itch " + (now - 500) * MILLI);
    assertThat(completeNs).isEqualTo((now - 500) * MILLI);
  }

  @Test
  void aDayThatIsPlayedQuicklyMayPassTheRealTime() throws IOException {
    publish("fix", now * MILLI);
    pass(10);
    publish("fix", (now + 100_000) * MILLI);
    pass(500);

    assertThat(released).hasSize(2).doesNotContain("fix untimed");
  }

  @Test
  void timeMovesOnThroughSilenceOnlyIfEventsCarryTheRealTime() throws IOException {
    pass(100_000);
    assertThat(completeNs).isEqualTo(1);

    publish("fix", now * MILLI);
    pass(100_000);

    assertThat(completeNs).isEqualTo((now - 30_000) * MILLI);
  }

  @Test
  void aRecordThatIsNoBatchIsPassedOver() throws IOException {
    step(new ShardRecord(0, true, 0, now, new byte[] {1, 2, 3}));
    publish("fix", 5);
    pass(500);

    assertThat(released).containsExactly("fix 5");
  }

  @Test
  void anEventThatWasLateLiveIsLateInABacklogToo() {
    Engine engine =
        new Engine(Thresholds.defaults(), Reference.NONE, Alert.Source.LIVE, alert -> {});
    ShardState shard = new ShardState(engine, WAIT);
    shard.accept(record("fix", 100));
    now += 2000;

    assertThat(shard.accept(record("ouch", 90))).isEqualTo(1);
  }

  private void publish(String channel, long... times) throws IOException {
    step(record(channel, times));
  }

  private ShardRecord record(String channel, long... times) {
    EventTable table = channel.equals("itch") ? EventTable.MARKET_DATA : EventTable.ORDERS;
    BatchBuilder builder = new BatchBuilder(table);
    long latest = 0;
    for (long time : times) {
      builder.add(
          new Event(table)
              .set(Column.TS_NS, time)
              .set(Column.SEQUENCE, ++sequence)
              .set(Column.SYMBOL, "ACME"));
      latest = Math.max(latest, time);
    }

    byte[] value = builder.take().setChannel(channel).setHeartbeatNs(latest).build().toByteArray();
    return new ShardRecord(0, table == EventTable.ORDERS, 0, now, value);
  }

  private void pass(long millis) throws IOException {
    now += millis;
    step(ShardRecord.tick(0, now));
  }

  private void step(ShardRecord record) throws IOException {
    merge.add(record);
    this.completeNs =
        merge.release(
            (event, channel) ->
                released.add(
                    channel
                        + " "
                        + (event.has(Column.TS_NS) ? event.number(Column.TS_NS) : "untimed")));
    DataOutputSerializer out = new DataOutputSerializer(64);
    merge.write(out);
    this.merge = new Merge(WAIT);
    merge.read(new DataInputDeserializer(out.getCopyOfBuffer()));
  }
}
