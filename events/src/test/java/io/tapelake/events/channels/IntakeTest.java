package io.tapelake.events.channels;

import static io.tapelake.events.Channel.Identity.CONTENT;
import static io.tapelake.events.Channel.Identity.PREFIX;
import static io.tapelake.events.Channel.Identity.SEQUENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Channel.Identity;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventDigest;
import io.tapelake.events.EventTable;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink.Skip;
import io.tapelake.events.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class IntakeTest {
  private final List<String> warnings = new ArrayList<>();
  private MemoryDestination lake = new MemoryDestination(7);

  @Property(tries = 300, seed = "3")
  void loadsThatAreStoppedAndRunAgainEndAsOneCleanLoad(
      @ForAll Identity identity, @ForAll long seed) {
    Random random = new Random(seed);
    this.lake = new MemoryDestination(1 + random.nextInt(9));
    long[] file = random.longs(1 + random.nextInt(60)).toArray();
    for (int crash = 0; crash < 3; crash++) {
      send(intake(), identity, LongStream.of(file).limit(random.nextInt(file.length)).toArray());
      lake.abandon();
    }

    Counts last = load(identity, file);

    assertThat(values()).containsExactly(file);
    assertThat(last.read()).isEqualTo(file.length);
    assertThat(lake.receiptSum(Column.MESSAGES)).isEqualTo(file.length);
    assertThat(lake.receiptSum(Column.DIGEST))
        .isEqualTo(LongStream.of(file).map(value -> new EventDigest().of(event(value))).sum());
    assertThat(load(identity, file).alreadyLoaded()).isEqualTo(file.length);
    assertThat(lake.receiptSum(Column.MESSAGES)).isEqualTo(file.length);
  }

  @Test
  void aFileThatHasGrownAddsOnlyItsEnd() {
    load(PREFIX, 1, 1, 2);

    assertThat(load(PREFIX, 1, 1, 2, 2, 3).stored()).isEqualTo(2);
    assertThat(values()).containsExactly(1, 1, 2, 2, 3);
  }

  @Test
  void differentFilesOfOneChannelNeitherHideNorRepeatEachOther() {
    for (int round = 0; round < 2; round++) {
      load(PREFIX, 1, 2, 3);
      load(PREFIX, 1, 8, 3);
      load(PREFIX, 9, 2);
      load(PREFIX, 1, 8, 4);
    }

    assertThat(stored())
        .containsExactly("feed 1", "feed 2", "feed 3", "feed#2 8", "feed#3 9", "feed#4 4");
    assertThat(warnings).hasSize(3).allMatch(warning -> warning.contains("goes on as channel"));
  }

  @Test
  void aLargeFileThatDiffersBetweenSamplesIsRefused() {
    this.lake = new MemoryDestination(50_000);
    long[] file = LongStream.range(0, 70_000).toArray();
    load(PREFIX, file);
    file[69_000] = -1;

    assertThatThrownBy(() -> load(PREFIX, file))
        .isInstanceOf(FeedException.class)
        .hasMessageContaining("--channel");
    assertThat(values()).hasSize(70_000);
  }

  @Test
  void aRepairedCopyOfALargeFileIsRefusedRatherThanDoubled() {
    this.lake = new MemoryDestination(50_000);
    long[] file = LongStream.range(0, 70_000).toArray();
    load(PREFIX, file);
    file[100] = -1;

    assertThatThrownBy(() -> load(PREFIX, file))
        .hasMessageContaining("repeats one of its messages");
    assertThat(values()).hasSize(70_000);
  }

  @Test
  void aSequenceNumberArrivesOnceInAnyOrder() {
    for (long[] numbers : new long[][] {{5, 6, 2, 6, 9}, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 3}}) {
      Intake intake = intake();
      for (long number : numbers) {
        intake.events(origin(SEQUENCE, number, number), List.of(event(number)));
      }

      intake.finish();
    }

    assertThat(values()).containsExactly(5, 6, 2, 9, 1, 3, 4, 7, 8, 10);
  }

  @Test
  void aResendIsADuplicateWhicheverComesFirst() {
    Intake intake = intake();
    intake.events(origin(CONTENT, 1, 11).content(100, false), List.of(event(1)));
    intake.events(origin(CONTENT, 1, 12).content(100, true), List.of(event(1)));
    intake.events(origin(CONTENT, 2, 21).content(200, true), List.of(event(2)));
    intake.events(origin(CONTENT, 2, 22).content(200, false), List.of(event(2)));

    assertThat(intake.finish().duplicates()).isEqualTo(2);
    assertThat(values()).containsExactly(1, 2);
  }

  @Test
  void twoOriginalsThatSayTheSameAreTwoEvents() {
    Intake intake = intake();
    intake.events(origin(CONTENT, 1, 11).content(100, false), List.of(event(1)));
    intake.events(origin(CONTENT, 2, 12).content(100, false), List.of(event(1)));
    intake.finish();

    assertThat(values()).containsExactly(1, 1);
  }

  @Test
  void aMessageThatWasCutShortIsLoadedOnceItIsWhole() {
    for (int round = 0; round < 2; round++) {
      Intake intake = intake();
      send(intake, PREFIX, 1);
      intake.cutShort(origin(PREFIX, 2, 99), "Cut short.", new byte[] {9});
      intake.finish();
    }

    load(PREFIX, 1, 2);

    assertThat(stored()).containsExactly("feed 1", "feed 2");
    assertThat(lake.rows(EventTable.DEAD_LETTERS)).hasSize(1);
  }

  @Test
  void everyMessageIsCountedByItsOutcome() {
    Intake intake = intake();
    intake.events(origin(SEQUENCE, 1, 1), List.of(event(1), event(2).flag("ODD")));
    intake.skipped(origin(SEQUENCE, 2, 2), Skip.SESSION);
    intake.skipped(origin(SEQUENCE, 3, 3), Skip.OTHER);
    intake.gap(channel(SEQUENCE), 4, 6);
    intake.gap(channel(SEQUENCE), 4, 6);
    intake.unreadable(origin(SEQUENCE, 7, 7), "Garbled.", new byte[] {1, 2});

    assertThat(intake.finish()).isEqualTo(new Counts(1, 0, 0, 1, 1, 1, 2, 1, 3));
    assertThat(lake.receiptSum(Column.MESSAGES)).isEqualTo(4);
    assertThat(lake.receiptSum(Column.MISSING)).isEqualTo(3);
    Event letter = lake.rows(EventTable.DEAD_LETTERS).get(0).event();
    assertThat(letter.bytes(Column.RAW)).containsExactly(1, 2);
    assertThat(letter.string(Column.INPUT)).isEqualTo("input");
    assertThat(letter.number(Column.POSITION)).isEqualTo(70);
  }

  private Counts load(Identity identity, long... values) {
    Intake intake = intake();
    send(intake, identity, values);
    return intake.finish();
  }

  private Intake intake() {
    return new Intake(lake, "input", warnings::add);
  }

  private long[] values() {
    return lake.rows(EventTable.ORDERS).stream()
        .mapToLong(row -> row.event().number(Column.TS_NS))
        .toArray();
  }

  private List<String> stored() {
    return lake.rows(EventTable.ORDERS).stream()
        .map(row -> row.channel() + " " + row.event().number(Column.TS_NS))
        .toList();
  }

  private static void send(Intake intake, Identity identity, long... values) {
    for (int i = 0; i < values.length; i++) {
      intake.events(origin(identity, i + 1, values[i]), List.of(event(values[i])));
    }
  }

  private static Origin origin(Identity identity, long sequence, long fingerprint) {
    return new Origin(channel(identity))
        .next(channel(identity), sequence, sequence * 10, fingerprint);
  }

  private static Channel channel(Identity identity) {
    return new Channel("source", "feed", null, identity);
  }

  private static Event event(long value) {
    return new Event(EventTable.ORDERS).set(Column.TS_NS, value);
  }
}
