package io.tapelake.fix;

import static io.tapelake.events.EventTable.DEAD_LETTERS;
import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.fix.RunningFeed.ACCEPTOR;
import static io.tapelake.fix.RunningFeed.await;
import static io.tapelake.fix.ScriptedBroker.RESENT;
import static io.tapelake.fix.ScriptedBroker.message;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.live.LiveSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quickfix.Session;

class FixFeedTest {
  private static final String NEW = "37=V|17=N|150=0|39=0|" + Wire.ORDER;

  private final MemoryGateway gateway = new MemoryGateway();
  @TempDir private Path folder;
  private RunningFeed feed;
  private ScriptedBroker broker;

  @AfterEach
  void stop() throws IOException {
    broker.close();
    feed.close();
  }

  @Test
  void hasEverythingBeforeItAnswersALogoutAndItsLogAddsNothing() throws IOException {
    start("FileLogPath=logs\n");
    broker.logOn(1, "");
    broker.send("8", 2, NEW);
    broker.send("0", 3, "");
    broker.send("B", 4, "148=News|");
    broker.send("8", 5, fill("X"));
    broker.logOut(6);

    List<Event> rows = gateway.rows(ORDERS);
    assertThat(gateway.column(ORDERS, Column.EVENT_TYPE)).containsExactly("NEW", "FILL");
    assertThat(gateway.column(ORDERS, Column.VENUE)).containsOnly("XNAS");
    assertThat(rows).allMatch(row -> row.has(Column.INGRESS_NS));
    assertThat(rows.get(0).bytes(Column.RAW)).isEqualTo(message("8", 2, NEW).getBytes(ISO_8859_1));
    assertThat(gateway.count(Column.SESSION_MESSAGES)).isEqualTo(3);
    assertThat(gateway.count(Column.OTHER_MESSAGES)).isEqualTo(1);

    load(Wire.bars(broker.log.toString()));
    assertThat(gateway.count(Column.MESSAGES)).isEqualTo(6);
    load(Files.readString(folder.resolve("logs/FIX.4.4-FIRM-BROKER.messages.log"), ISO_8859_1));
    // The feed's own Logon and Logout are new.
    assertThat(gateway.count(Column.MESSAGES)).isEqualTo(8);
    assertThat(gateway.rows(ORDERS)).hasSize(2);
  }

  @Test
  void asksAgainForWhatKafkaDidNotTake() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.send("8", 2, NEW);
    await(() -> savedNumber().endsWith("3"));
    gateway.broken = true;
    broker.write(message("8", 3, fill("X")) + message("5", 4, ""));

    assertThat(broker.next()).as("an answer to the Logout").isEmpty();
    assertThat(feed.failure()).hasMessage("Cannot reach Kafka.");

    gateway.broken = false;
    broker.close();
    start("");
    broker.logOn(5, "");
    assertThat(broker.expect("2")).contains("|7=3|");
    broker.send("8", 3, RESENT + fill("X"));
    broker.send("4", 4, RESENT + "123=Y|36=6|");
    broker.logOut(6);

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N", "X");
    assertThat(gateway.rows(ORDERS).get(1).has(Column.LIMIT_PRICE)).isTrue();
    assertThat(gateway.count(Column.MISSING)).isZero();
  }

  @Test
  void decodesInSequenceWhateverTheOrderOfArrival() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.send("8", 3, fill("X"));
    assertThat(broker.expect("2")).contains("|7=2|");
    broker.send("8", 2, RESENT + NEW);
    broker.send("8", 3, RESENT + fill("X"));
    broker.logOut(4);

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N", "X");
    assertThat(gateway.rows(ORDERS)).noneMatch(row -> row.has(Column.FLAGS));
    assertThat(gateway.count(Column.DUPLICATES)).isEqualTo(1);
  }

  @Test
  void keepsGarbledBytesAndStoresTheResendInstead() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.write("noise 554=hunter2\0011=");
    broker.write(message("8", 2, NEW).replace("44=10.5", "44=90.5"));
    broker.write(message("8", 3, fill("X")).replace("32=40", "32=4000"));
    broker.send("0", 4, "");
    assertThat(broker.expect("2")).contains("|7=2|");
    broker.send("8", 2, RESENT + NEW);
    broker.send("8", 3, RESENT + fill("X"));
    broker.logOut(5);

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N", "X");
    assertThat(gateway.rows(ORDERS)).noneMatch(row -> row.has(Column.FLAGS));
    assertThat(letters()).hasSize(3);
    assertThat(letters().get(0)).startsWith("noise 554=***");
    assertThat(letters().get(1)).contains("44=90.5");
    assertThat(letters().get(2)).contains("32=4000");

    load(broker.log.toString());
    assertThat(gateway.rows(ORDERS)).hasSize(2);
  }

  @Test
  void flagsAGarbledMessageThatIsNeverResent() throws IOException {
    start("RejectGarbledMessage=Y\nDataDictionary=FIX44.xml\n");
    broker.logOn(1, "");
    broker.write(message("8", 2, NEW).replace("44=10.5", "44=90.5"));
    broker.expect("3");
    broker.logOut(3);

    assertThat(gateway.rows(ORDERS).get(0).strings(Column.FLAGS)).containsExactly("BAD_CHECKSUM");
  }

  @Test
  void storesWhatTheDictionaryRejects() throws IOException {
    start("DataDictionary=FIX44.xml\n");
    broker.logOn(1, "");
    broker.send("8", 2, NEW + "9999=odd|");
    broker.expect("3");
    broker.logOut(3);

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N");
  }

  @Test
  void readsAWrappedDropCopyByItsWrappersNumber() throws IOException {
    start("");
    String inner = Wire.message("35=8|49=CME|56=DESK|34=77|52=" + Wire.MONDAY + "|" + NEW);
    String data = "<RTRF>" + inner.replace("\n", "") + "</RTRF>";
    broker.logOn(1, "");
    broker.send("n", 2, "212=" + data.length() + "|213=" + data + "|");
    broker.logOut(3);

    assertThat(gateway.column(ORDERS, Column.SENDER)).containsExactly("CME");
    assertThat(gateway.rows(ORDERS).get(0).number(Column.SEQUENCE)).isEqualTo(2);
  }

  @Test
  void recordsWhatABareResetSkipsAndGoesOnAfterNumbersRestart() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.send("8", 2, NEW);
    broker.send("4", 3, "36=10|");
    broker.send("8", 10, fill("X"));
    broker.logOut(11);
    assertThat(gateway.count(Column.MISSING)).isEqualTo(6);

    reconnect();
    broker.write(message("A", 1, "98=0|108=300|141=Y|") + message("8", 2, fill("Y")));
    broker.expect("A");
    broker.logOut(3);
    stop();
    start("");
    broker.logOn(4, "");
    broker.logOut(5);

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N", "X", "Y");
  }

  @Test
  void aResetKeepsWhatWaitedBehindAGapAndRecordsTheGap() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.send("8", 5, NEW);
    broker.expect("2");
    broker.logOut(6);
    reconnect();
    broker.logOn(1, "141=Y|");

    assertThat(gateway.column(ORDERS, Column.EXEC_ID)).containsExactly("N");
    assertThat(gateway.count(Column.MISSING)).isEqualTo(3);
  }

  @Test
  void aRefusedLogonMovesNothingAndNoPasswordIsKept() throws IOException {
    start("Username=desk\nPassword=hunter2\nFileLogPath=logs\n");
    broker.logOn(1, "553=desk|554=hunter2|");
    broker.logOut(2);
    for (String credentials : List.of("", "553=desk|554=hunter22|", "553=else|554=hunter2|")) {
      reconnect();
      broker.write(message("A", 1, "98=0|108=300|141=Y|" + credentials) + message("8", 2, NEW));
      assertThat(broker.next()).isEmpty();
    }

    reconnect();
    broker.logOn(3, "553=desk|554=hunter2|");
    broker.logOut(4);

    assertThat(gateway.count(Column.MESSAGES)).isEqualTo(4);
    assertThat(gateway.said).anyMatch(line -> line.contains("its Username or Password is not"));
    assertThat(gateway.said).noneMatch(line -> line.contains("hunter2"));
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains("hunter2"))
            .as("%s", file)
            .isEqualTo(file.endsWith("fix.cfg"));
      }
    }
  }

  @Test
  void turnsAwayWhatIsNoLogonOfItsSession() throws IOException {
    start("");
    String stranger = Wire.message("35=A|49=OTHER|56=FIRM|34=1|52=" + Wire.MONDAY + "|");
    for (String first : List.of(message("8", 1, NEW), stranger, "x".repeat(20_000))) {
      reconnect();
      broker.write(first);
      assertThat(broker.next()).isEmpty();
    }

    assertThat(gateway.said).hasSize(3).allMatch(line -> line.startsWith("Closed the FIX conn"));
    assertThat(gateway.count(Column.MESSAGES)).isZero();
  }

  @Test
  void aMessageInAnotherSessionsNameIsADeadLetter() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.write(Wire.message("35=8|49=OTHER|56=FIRM|34=2|52=" + Wire.MONDAY + "|" + NEW));
    broker.expect("3");
    broker.expect("5");

    assertThat(gateway.rows(ORDERS)).isEmpty();
    assertThat(gateway.column(DEAD_LETTERS, Column.REASON))
        .containsExactly("Cannot read the message: its comp ids are not those of the session");
  }

  @Test
  void keepsTheStartOfAMessageThatIsTooLongOrCutOff() throws IOException {
    start("");
    broker.logOn(1, "");
    broker.write(message("8", 2, NEW).substring(0, 70));
    broker.close();
    await(() -> letters().size() == 1 && gateway.said.toString().contains("lost its connection"));
    reconnect();
    broker.logOn(2, "");
    String oversized = message("8", 3, NEW + "58=" + "x".repeat(MessageParser.MAX_BYTES) + "|");
    broker.write(oversized);
    assertThat(broker.next()).isEmpty();
    stop();

    assertThat(gateway.column(DEAD_LETTERS, Column.REASON))
        .containsExactly(
            "Cannot read the message: the connection ended inside it",
            "Cannot read the message: it is longer than the limit of 524288 bytes");
  }

  private void start(String lines) throws IOException {
    this.feed = new RunningFeed(folder, gateway, ACCEPTOR + lines);
    this.broker = new ScriptedBroker(feed.port());
  }

  private void reconnect() throws IOException {
    broker.close();
    await(() -> !Session.lookupSession(LiveRestartTest.SESSION).hasResponder());
    await(() -> !Session.lookupSession(LiveRestartTest.SESSION).sentLogon());
    this.broker = new ScriptedBroker(feed.port());
  }

  private void load(String log) throws IOException {
    try (LiveSink sink = gateway.open()) {
      new FixLog()
          .decode(
              new ByteArrayInputStream(log.getBytes(ISO_8859_1)), DecodeOptions.of("log"), sink);
      sink.commit();
    }
  }

  private String savedNumber() {
    try {
      return Files.readString(folder.resolve("fix.cfg.store/FIX.4.4-FIRM-BROKER.targetseqnums"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> letters() {
    return gateway.rows(DEAD_LETTERS).stream()
        .map(letter -> new String(letter.bytes(Column.RAW), ISO_8859_1))
        .toList();
  }

  private static String fill(String execId) {
    return Wire.FILL.replace("17=X", "17=" + execId);
  }
}
