package io.tapelake.withdrawal;

import static io.tapelake.events.EventTable.MARKET_DATA;
import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.withdrawal.TestStack.decoded;
import static io.tapelake.withdrawal.TestStack.file;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Intake;
import io.tapelake.events.channels.SequenceRange;
import io.tapelake.events.kafka.Publisher;
import io.tapelake.ingest.FeedFile;
import io.tapelake.withdrawal.Request.Consent;
import io.tapelake.withdrawal.Withdrawer.Step;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.iceberg.data.Record;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests share a lake, and each has days of its own. */
@SuppressWarnings("NullAway.Init")
class WithdrawerTest {
  private static final class Killed extends RuntimeException {}

  private static TestStack stack;
  private static LocalDate lastDay = LocalDate.of(2021, 3, 1);

  @TempDir Path folder;
  private final LocalDate day = newDay();
  private final List<String> notes = new ArrayList<>();

  @BeforeAll
  static void start(@TempDir Path home) throws Exception {
    stack = new TestStack(home);
  }

  @AfterAll
  static void stop() throws IOException {
    stack.close();
  }

  @Test
  void killedAfterEachStepItTurnsLoadsAwayUntilTheyCanBeStoredOnce() throws IOException {
    FeedFile wrong = fix("wrong.log", fill(day, "A"), fill(day, "B"), "8=FIX.4.4|9=5|35=");
    FeedFile other = fix("other.log", fill(day, "C"));
    stack.load(wrong, other);

    // A run that finds the hold goes on from there, and one that finds the record repeats all
    // after.
    killAfter(wrong, Step.HELD, 1);
    killAfter(wrong, Step.RECORDED, 1);
    for (int table = 1; table <= 3; table++) {
      killAfter(wrong, Step.TAGGED, table);
    }

    assertThatThrownBy(() -> withdraw(other)).hasMessageContaining("withdraw " + wrong.path());
    killAfter(wrong, Step.REMOVED, 1);
    killAfter(wrong, Step.REMOVED, 2);
    killAfter(wrong, Step.REBUILT, 1);
    assertThat(stack.stored(ORDERS, day)).isEqualTo(decoded(other));
    assertThat(stack.rows("executions", "main", "trading_date", day)).hasSize(1);
    assertThat(stack.rows("dead_letters", "main", "input", wrong.path().toString())).isEmpty();

    kill(wrong, Step.FORGOTTEN, 1);
    assertThat(Withdrawals.read(stack.lake).all()).last().matches(last -> !last.isFinished());
    stack.load(wrong, other);
    Withdrawal withdrawal = withdraw(wrong);

    assertThat(stack.stored(ORDERS, day)).isEqualTo(decoded(wrong, other));
    assertThat(stack.rows("dead_letters", "main", "input", wrong.path().toString())).hasSize(1);
    assertThat(stack.rows("orders", withdrawal.tag(), "trading_date", day)).hasSize(3);
    assertThat(stack.rows("executions", withdrawal.tag(), "trading_date", day)).hasSize(3);
    assertThat(withdrawal.parts().stream().mapToLong(Part::orders).sum()).isEqualTo(2);
    assertThat(withdrawal.parts().stream().mapToLong(Part::deadLetters).sum()).isEqualTo(1);
    Withdrawals recorded = Withdrawals.read(stack.lake);
    assertThat(recorded.all()).last().isEqualTo(withdrawal).matches(Withdrawal::isFinished);
    assertThat(withdrawal).extracting(Withdrawal::by, Withdrawal::reason).contains("ann", "why");
    long withdrawnEvents = 0;
    for (Record receipt : stack.rows("receipts", "main", "trading_date", day)) {
      String channel = (String) receipt.getField("channel");
      if (recorded.find(channel, (Long) receipt.getField("publish_ns")) != null) {
        withdrawnEvents += (Long) receipt.getField("events");
      }
    }

    assertThat(withdrawnEvents).isEqualTo(2);
  }

  @Test
  void aFileLoadedUnderTheWrongDateIsLoadedAgainUnderItsRightName() throws IOException {
    LocalDate right = newDay();
    FeedFile misnamed = itch(day + ".itch", 1, 2, 3);
    FeedFile renamed = itch(right + ".itch", 1, 2, 3);
    stack.load(misnamed);
    assertThatThrownBy(() -> stack.publish(renamed)).hasMessageContaining("same bytes");
    Files.delete(misnamed.path());

    try (Withdrawer withdrawer = stack.withdrawer(notes::add, step -> {})) {
      assertThat(withdrawer.plan(request(misnamed)).get(0).marketData()).isEqualTo(3);
    }

    assertThat(stack.stored(MARKET_DATA, day)).hasSize(3);
    Withdrawal withdrawal = withdraw(misnamed);
    assertThat(stack.lake.table(MARKET_DATA).currentSnapshot().summary())
        .containsEntry(Withdrawal.SUMMARY_KEY, Long.toString(withdrawal.id()));
    assertThat(withdrawal.tables()).containsExactly("market_data");
    assertThat(withdraw(misnamed)).isEqualTo(withdrawal);
    stack.load(renamed);

    assertThat(stack.stored(MARKET_DATA, day)).isEmpty();
    assertThat(stack.stored(MARKET_DATA, right)).hasSize(3).isEqualTo(decoded(renamed));
  }

  @Test
  void aPathThatWasLoadedOnTwoDaysLosesOnlyTheOneNamed() throws IOException {
    LocalDate next = newDay();
    Path path = itch("feed.itch", 4, 5).path();
    DecodeOptions options = DecodeOptions.of("feed.itch");
    FeedFile kept = new FeedFile(path, options.withDate(next));
    stack.load(new FeedFile(path, options.withDate(day)), kept);

    assertThatThrownBy(() -> withdraw(kept)).hasMessageContaining("--all-loads");
    assertThatThrownBy(() -> withdraw(file(Path.of("/elsewhere/feed.itch"))))
        .hasMessageContainingAll("no such load", path.toString());
    withdraw(new Request(path, null, day, Set.of()));

    assertThat(stack.stored(MARKET_DATA, day)).isEmpty();
    assertThat(stack.stored(MARKET_DATA, next)).isEqualTo(decoded(kept));
    assertThat(stack.publish(kept).stored()).isZero();
  }

  @Test
  void longerCopiesAndBranchesCannotStayWithoutTheFileThatTheyFollowed() throws IOException {
    FeedFile first = itch("a." + day + ".itch", 6, 7);
    FeedFile longer = itch("b." + day + ".itch", 6, 7, 8);
    FeedFile different = itch("c." + day + ".itch", 9);
    stack.load(first, longer, different);

    assertThatThrownBy(() -> withdraw(first))
        .hasMessageContainingAll(longer.path().toString(), "#2", "--with-dependents");
    withdraw(different);
    withdraw(longer);
    assertThat(stack.stored(MARKET_DATA, day)).isEqualTo(decoded(first));

    stack.load(longer, different);
    withdraw(first, Consent.WITH_DEPENDENTS);
    assertThat(stack.stored(MARKET_DATA, day)).isEmpty();
    assertThat(notes).filteredOn(note -> note.startsWith("This also takes")).hasSize(2);

    stack.load(different, longer);
    assertThat(stack.stored(MARKET_DATA, day)).isEqualTo(decoded(different, longer));
  }

  @Test
  void aLogThatSkippedAResendDependsOnTheOneWithTheOriginal() throws IOException {
    FeedFile first = fix("first.log", fill(day, "R"));
    FeedFile copy = fix("copy.log", fill(day, "R"));
    FeedFile resent = fix("resent.log", fill(day, "R").replace("|34=", "|43=Y|34="));
    stack.load(first, copy);
    assertThat(stack.publish(resent).duplicates()).isEqualTo(1);
    stack.archive();

    assertThatThrownBy(() -> withdraw(copy)).hasMessageContaining("stored nothing");
    assertThatThrownBy(() -> withdraw(first)).hasMessageContaining(resent.path().toString());
    withdraw(first, Consent.WITH_DEPENDENTS);
    assertThat(notes).anyMatch(note -> note.startsWith(copy.path() + " had messages in common"));

    stack.load(resent);
    assertThat(stack.stored(ORDERS, day)).hasSize(1).isEqualTo(decoded(resent));
  }

  @Test
  void laterRowsOfItsOrdersStayWithAWarning() throws IOException {
    LocalDate next = newDay();
    FeedFile first = fix("first.log", fill(day, "G"));
    stack.load(first, fix("next.log", fill(next, "G").replace("|17=", "|17=2")));

    withdraw(first);

    assertThat(notes).anyMatch(note -> note.contains("(1) continue withdrawn orders"));
    assertThat(stack.stored(ORDERS, day)).isEmpty();
    assertThat(stack.stored(ORDERS, next)).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"SEQUENCE", "NUMBERED"})
  void aNumberedChannelForgetsOneInputsRanges(Channel.Identity identity) throws IOException {
    Channel channel = new Channel("numbers/" + day, "numbers", day, identity);
    send(channel, "/a", 1, 3);
    send(channel, "/b", 4, 5);
    send(channel, "/a", 6, 7);
    send(channel, "/c", 5, 5);
    send(channel, "/c", 8, 8);
    Request a = new Request(Path.of("/a"), null, day, Set.of());
    assertThatThrownBy(() -> withdraw(a))
        .hasMessageContaining("Nothing is lost, and they will follow");
    stack.archive();

    assertThatThrownBy(() -> withdraw(new Request(Path.of("/b"), null, day, Set.of())))
        .hasMessageContaining("/c in channel numbers");
    try (Publisher running = Publisher.open(stack.kafka)) {
      Intake intake = new Intake(running, "feed live", warning -> {});
      add(intake, channel, 9);
      withdraw(a);
      assertThatThrownBy(intake::commit).hasMessageContaining("Cannot go on publishing");
    }

    assertThat(send(channel, "/d", 9, 9))
        .containsExactly(new SequenceRange(4, 5), new SequenceRange(8, 9));
    stack.archive();
    assertThat(withdraw(new Request(null, "numbers", day, Set.of())).parts())
        .extracting(Part::input, Part::marketData)
        .containsExactly(tuple("/b", 2L), tuple("/c", 1L), tuple("/d", 1L));
    assertThat(stack.stored(MARKET_DATA, day)).isEmpty();
    assertThat(send(channel, "/a", 2, 2)).containsExactly(new SequenceRange(2, 2));
  }

  private void killAfter(FeedFile file, Step step, int occurrence) {
    kill(file, step, occurrence);
    assertThatThrownBy(() -> stack.publish(file))
        .hasMessageContaining("tapelake withdraw " + file.path());
  }

  private void kill(FeedFile file, Step last, int occurrence) {
    int[] left = {occurrence};
    try (Withdrawer withdrawer =
        stack.withdrawer(
            notes::add,
            step -> {
              if (step == last && --left[0] == 0) {
                throw new Killed();
              }
            })) {
      assertThatThrownBy(() -> withdrawer.withdraw(request(file), "ann", "why"))
          .isInstanceOf(Killed.class);
    }
  }

  private Withdrawal withdraw(FeedFile file, Consent... consents) {
    return withdraw(request(file, consents));
  }

  private Withdrawal withdraw(Request request) {
    try (Withdrawer withdrawer = stack.withdrawer(notes::add, step -> {})) {
      return withdrawer.withdraw(request, "bob", "again");
    }
  }

  private static Request request(FeedFile file, Consent... consents) {
    return new Request(file.path(), null, null, Set.of(consents));
  }

  /** Returns the numbers that the channel then has. */
  private List<SequenceRange> send(Channel channel, String input, long first, long last) {
    try (Publisher publisher = Publisher.open(stack.kafka)) {
      Intake intake = new Intake(publisher, input, warning -> {});
      LongStream.rangeClosed(first, last).forEach(number -> add(intake, channel, number));
      intake.finish();
      return intake.delivered(channel);
    }
  }

  private void add(Intake intake, Channel channel, long number) {
    intake.events(
        new Origin(channel).next(channel, number, Origin.UNKNOWN, number),
        List.of(new Event(MARKET_DATA).set(Column.TRADING_DATE, day.toEpochDay())));
  }

  private FeedFile fix(String name, String... messages) throws IOException {
    return file(Files.write(folder.resolve(name), List.of(messages)));
  }

  private static String fill(LocalDate day, String id) {
    return "8=FIX.4.4|9=0|35=8|49=B|56=F|34=%d|52=%s-15:00:00|11=%s|37=V%3$s|17=E%3$s|150=F|39=1|55=X|54=1|38=9|32=1|31=2|10=000|"
        .formatted((int) id.charAt(0), day.format(DateTimeFormatter.BASIC_ISO_DATE), id);
  }

  /** An Add Order for each reference. */
  private FeedFile itch(String name, long... references) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(38 * references.length);
    for (long reference : references) {
      bytes.putShort((short) 36).put((byte) 'A').putShort((short) 1).putShort((short) 0);
      bytes.putShort((short) 9000).putInt((int) reference).putLong(reference).put((byte) 'B');
      bytes.putInt(100).putLong(0x5820202020202020L).putInt(10_000);
    }

    return file(Files.write(folder.resolve(name), bytes.array()));
  }

  private static LocalDate newDay() {
    lastDay = lastDay.plusWeeks(1);
    return lastDay;
  }
}
