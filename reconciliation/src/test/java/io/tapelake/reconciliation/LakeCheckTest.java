package io.tapelake.reconciliation;

import static io.tapelake.reconciliation.Tampering.where;
import static io.tapelake.reconciliation.TestStack.sentences;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventTable;
import io.tapelake.events.MessageSink;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.tables.MappedColumn;
import io.tapelake.tables.MappedType;
import io.tapelake.tables.SchemaChange;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class LakeCheckTest extends StackTest {
  private static final Channel MOLD =
      new Channel("mold", "XNAS.itch.S1", DAY, Channel.Identity.SEQUENCE);

  @Test
  void realFilesAgreeAlsoOnceRewrittenAndTheirGapIsNamed() throws IOException {
    stack.load(
        SharedData.file("itch/aapl-20200130.itch"),
        SharedData.file("itch/pcap/nasdaq-wire/Multiple.Packets.pcap"),
        SharedData.file("fix/broker-acceptance.log"),
        SharedData.file("fix/custom-tags.log"));
    Report report = stack.check();

    assertThat(sentences(report))
        .containsExactly(
            "Channel XNAS.itch.000010059B on 2023-08-22: 4244620 messages never arrived: messages 14764497 to 19009116.");
    assertThat(report.days().stream().mapToLong(ChannelDay::received).sum())
        .isEqualTo(10_000 + 39 + 330 + 15);
    assertThat(report.days()).allMatch(day -> day.rowDigest() == day.receiptDigest());

    tamper(EventTable.MARKET_DATA).rewrite();
    tamper(EventTable.ORDERS).rewrite();
    assertThat(stack.check()).isEqualTo(report);
  }

  @Test
  void deletedChangedDoubledAndInventedRowsAreNamed() throws IOException {
    Path itch = itch("day", IntStream.rangeClosed(1, 5000));
    stack.load(
        itch,
        stack.log("a.log", order(1, ""), order(2, ""), "35=0|49=F|56=B|34=3|52=20260302-15:00:00"));
    stack.load(stack.log("b.log", order(4, ""), order(5, "")));
    stack.load(stack.log("c.log", order(6, ""), "49=F|56=B|34=7|52=20260302-15:00:00"));
    assertThat(sentences(stack.check())).isEmpty();

    tamper(EventTable.MARKET_DATA).delete(where("sequence", 4500L));
    tamper(EventTable.MARKET_DATA).deleteByEquality("sequence", 7L);
    tamper(EventTable.ORDERS).update(where("sequence", 2L), "account", "OTHER");
    tamper(EventTable.ORDERS).insertCopy(where("sequence", 5L), row -> row);
    tamper(EventTable.ORDERS)
        .insertCopy(where("sequence", 1L), row -> row.copy("publish_ns", null));
    tamper(EventTable.ORDERS).update(where("sequence", 6L), "ts", null);
    tamper(EventTable.DEAD_LETTERS).delete(row -> true);

    assertThat(sentences(stack.check(Scope.of(DAY))))
        .satisfiesExactly(
            text -> assertThat(text).contains("1 row is doubled", ": message 5 (from", "b.log"),
            text -> assertThat(text).contains("rows have been changed: message 2 (from", "a.log"),
            text -> assertThat(text).contains("ts is not the time in ts_ns, among messages 6 to 7"),
            text -> assertThat(text).contains("1 dead letter is missing", "c.log"),
            text -> assertThat(text).contains("1 row is in the lake with no receipt", "message 1"),
            text ->
                assertThat(text)
                    .startsWith("Channel XNAS.itch on 2026-03-02: 2 rows are missing from the lake")
                    .contains(": messages 7, 4500 (from " + itch, "deleted rows from data file"));
  }

  @Test
  void aDataFileIsNamedWhetherItLeftTheTableOrTheStoreOrIsDamaged() throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int load = 1; load <= 3; load++) {
      stack.load(itch("day", IntStream.rangeClosed(1, 10 * load)));
      files.add(tamper(EventTable.MARKET_DATA).newestFile());
    }

    stack.load(stack.log("a.log", order(1, "").replace("0302", "0303")));
    Table table = stack.lake.table(EventTable.MARKET_DATA);
    table.newDelete().deleteFile(files.get(0)).commit();
    table.io().deleteFile(files.get(1).location());
    try (OutputStream out = table.io().newOutputFile(files.get(2).location()).createOrOverwrite()) {
      out.write(new byte[(int) files.get(2).fileSizeInBytes()]);
    }

    assertThat(sentences(stack.check()))
        .hasSize(3)
        .anyMatch(
            s -> s.contains(files.get(1).location() + ", with 10 rows of market_data, is gone"))
        .anyMatch(
            s -> s.contains(files.get(2).location() + ", with 10 rows of market_data, cannot"))
        .anyMatch(
            s ->
                s.contains("30 rows are missing from the lake, among messages 1 to 30")
                    && s.contains("removed data file " + files.get(0).location()));

    // These would fail if they opened the files.
    Report otherDay = stack.check(Scope.of(DAY.plusDays(1)));
    assertThat(otherDay.days()).map(ChannelDay::rows).containsExactly(1L);
    assertThat(otherDay.differences()).isEmpty();
    assertThat(stack.check(new Scope(null, null, Set.of("F>B"))).differences()).isEmpty();
    assertThat(sentences(stack.check(new Scope(null, null, Set.of("typo")))))
        .containsExactly("Channel typo has no receipts.");
  }

  @Test
  void rowsOfAnotherTradingDateBelongToTheirReceiptsDay() throws IOException {
    stack.load(stack.log("a.log", order(1, "|75=20260303"), order(2, "")));

    assertThat(stack.check(Scope.of(DAY)).days())
        .singleElement()
        .matches(day -> day.rows() == 2 && day.verdict() == ChannelDay.Verdict.OK);
    assertThat(stack.check(Scope.of(DAY.plusDays(1))).days()).isEmpty();
  }

  @Test
  void aGapLastsUntilItIsFilledAndCannotBeDeletedAway() throws IOException {
    stack.feed(
        "live",
        intake -> {
          send(intake, 1, 2);
          intake.gap(MOLD, 3, 9);
          send(intake, 10, 11);
          send(intake, 5, 5);
        });
    stack.feed("capture", intake -> send(intake, 20, 21));
    stack.archive(EventTable.values());
    Report report = stack.check();
    assertThat(sentences(report))
        .satisfiesExactly(
            text -> assertThat(text).endsWith("between two loads: messages 12 to 19."),
            text ->
                assertThat(text).endsWith("6 messages never arrived: messages 3 to 4, 6 to 9."));
    assertThat(report.days().get(0).missing()).isEqualTo(14);
    assertThat(report.days().get(0).verdict()).isEqualTo(ChannelDay.Verdict.GAP);

    stack.feed("whole capture", intake -> send(intake, 1, 21));
    stack.archive(EventTable.values());
    assertThat(sentences(stack.check())).isEmpty();

    tamper(EventTable.RECEIPTS).delete(where("missing", 7L));
    assertThat(sentences(stack.check())).singleElement().asString().contains("lacks 1 receipt");
  }

  @Test
  void numbersAfterAFixResetFillNoGapButALogDoes() throws IOException {
    Channel fix = new Channel("fix", "B>F", DAY, Channel.Identity.CONTENT);
    stack.feed("live", intake -> intake.gap(fix, 2, 3));
    stack.feed("live", intake -> heartbeats(intake, fix, 0, 1, 2, 3));
    Channel session = new Channel("ouch", "port.S1", DAY, Channel.Identity.SEQUENCE);
    Channel port = new Channel("ouch", "port", DAY, Channel.Identity.CONTENT);
    stack.feed(
        "ouch",
        intake -> {
          intake.gap(session, 2, 6);
          heartbeats(intake, session, 0, 2, 6);
          for (int number = 3; number <= 5; number++) {
            Event event = new Event(EventTable.ORDERS).set(Column.SEQUENCE, number);
            event.extra("session", number == 5 ? "S2" : "S1");
            intake.events(new Origin(port).next(port, number, 0, number), List.of(event));
          }
        });
    stack.archive(EventTable.values());
    assertThat(sentences(stack.check()))
        .satisfiesExactly(
            text -> assertThat(text).endsWith("2 messages never arrived: messages 2 to 3."),
            text -> assertThat(text).contains("port.S1", "1 message never arrived, among"));

    stack.feed("log", intake -> heartbeats(intake, fix, 100, 2, 3));
    stack.archive(EventTable.RECEIPTS);
    assertThat(sentences(stack.check())).singleElement().asString().contains("port.S1");
  }

  @Test
  void tablesThatAreBehindEachOtherNeitherDifferNorHideALoss() throws IOException {
    stack.feed("live", intake -> send(intake, 1, 3));
    stack.archive(EventTable.MARKET_DATA);
    assertThat(stack.check().differences())
        .map(Difference::kind)
        .containsExactly(Difference.Kind.WAITING);

    stack.feed("live", intake -> send(intake, 4, 5));
    stack.archive(EventTable.RECEIPTS);
    Report report = stack.check();
    assertThat(report.days())
        .singleElement()
        .matches(day -> day.rows() == 5 && day.inKafka() == 2)
        .matches(day -> day.verdict() == ChannelDay.Verdict.WAITING);
    assertThat(sentences(report)).singleElement().asString().contains("2 rows are in Kafka");

    stack.feed("live", intake -> send(intake, 6, 7));
    stack.archive(EventTable.MARKET_DATA);
    tamper(EventTable.MARKET_DATA).delete(where("sequence", 7L));
    assertThat(sentences(stack.check())).anyMatch(s -> s.contains("from the lake: message 7"));
  }

  @Test
  void aFlowingFeedRaisesNoDifference() throws Exception {
    AtomicBoolean isDone = new AtomicBoolean();
    ExecutorService threads = Executors.newFixedThreadPool(2);
    Future<?> feed =
        threads.submit(
            () ->
                stack.feed(
                    "live",
                    intake -> {
                      for (long next = 1; !isDone.get(); next += 3) {
                        send(intake, next, next + 2);
                        intake.commit();
                      }
                    }));
    Future<?> job =
        threads.submit(
            () -> {
              while (!isDone.get()) {
                stack.archive(EventTable.RECEIPTS, EventTable.MARKET_DATA);
              }

              return null;
            });
    try (Reconciler reconciler =
        new Reconciler(stack.kafka, stack.catalog, Duration.ofMinutes(1))) {
      for (int inFlight = 0; inFlight < 2 && !feed.isDone(); ) {
        Report report = reconciler.check(Scope.EVERYTHING, List.of());
        assertThat(sentences(report)).isEmpty();
        inFlight += report.days().stream().anyMatch(day -> day.inKafka() > 0) ? 1 : 0;
      }
    } finally {
      isDone.set(true);
      threads.shutdown();
      feed.get();
      job.get();
    }
  }

  @Test
  void mappedColumnsAreCheckedThroughARenameAndADrop() throws IOException {
    SchemaChange.add(MappedColumn.parse("orders", "level", "7001", "int")).commit(stack.lake);
    stack.load(stack.log("a.log", order(1, "|7001=7"), order(2, "|7001=007"), order(3, "|7001=x")));
    SchemaChange.rename(EventTable.ORDERS, "level", "tier").commit(stack.lake);
    SchemaChange.widen(EventTable.ORDERS, "tier", MappedType.parse("long")).commit(stack.lake);
    assertThat(sentences(stack.check())).isEmpty();

    SchemaChange.drop(EventTable.ORDERS, "tier", SchemaChange.StoredValuesPolicy.DISCARD)
        .commit(stack.lake);
    SchemaChange.add(MappedColumn.parse("orders", "tier", "7001", "string")).commit(stack.lake);
    stack.load(stack.log("b.log", order(4, "|7001=8")));
    Report report = stack.check();
    assertThat(sentences(report)).isEmpty();
    assertThat(report.notes()).singleElement().asString().contains("orders.tier (tag 7001) was");

    tamper(EventTable.ORDERS).update(where("sequence", 4L), "tier", "9");
    assertThat(sentences(stack.check())).singleElement().asString().contains("changed: message 4");
  }

  @Test
  void aFillOnOnlyOneOfASessionAndItsDropCopyIsNamed() throws IOException {
    stack.load(
        stack.log(
            "sessions.log",
            order(1, ""),
            fill("F", 1, 1),
            fill("F", 2, 2),
            fill("F", 3, 3).replace("150=F|39=2", "150=0|39=0").replace("E3", "N3"),
            fill("G", 1, 4),
            fill("H", 1, 5)));
    assertThat(sentences(stack.check())).isEmpty();

    stack.load(
        stack.log(
            "copy.log",
            fill("COPY", 1, 1),
            fill("COPY", 2, 3),
            fill("COPY", 3, 4),
            fill("COPY", 4, 6),
            fill("COPY", 5, 7)));
    Report report = stack.check();
    assertThat(sentences(report))
        .containsExactly(
            "Channel B>COPY on 2026-03-02: fill E3 (BUY 9 IBM at 10.5, message 2) is not on B>F.",
            "Channel B>F on 2026-03-02: fill E2 (BUY 9 IBM at 10.5, message 2) is not on B>COPY.");
    assertThat(report.notes()).singleElement().asString().contains("B>COPY", "alone has 2 fills");

    assertThat(sentences(stack.check(Scope.of(DAY), new Pair("B>H", "B>COPY"))))
        .map(text -> text.replaceAll(".* fill (E.).*", "$1"))
        .containsExactlyInAnyOrder("E2", "E3", "E5", "E6", "E7");
  }

  private static void send(Intake intake, long first, long last) {
    for (long number = first; number <= last; number++) {
      Event event = new Event(EventTable.MARKET_DATA).set(Column.SEQUENCE, number);
      intake.events(new Origin(MOLD).next(MOLD, number, 0, number), List.of(event));
    }
  }

  private static void heartbeats(Intake intake, Channel channel, long salt, long... numbers) {
    for (long number : numbers) {
      intake.skipped(
          new Origin(channel).next(channel, number, 0, salt + number), MessageSink.Skip.SESSION);
    }
  }
}
