package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealFilesTest {
  @ParameterizedTest
  @CsvSource({
    "broker-acceptance.log, 330",
    "quickfixj-screen.log, 12",
    "pipes.log, 20",
    "caret-a.log, 20",
    "custom-tags.log, 15",
    "cme-drop-copy.txt, 1",
    "fixt-orders.fix, 65",
    "all-types-4.2.fix, 181",
    "all-types-4.3.fix, 504",
    "zero-lengths.fix, 100"
  })
  void readsEveryMessageHoweverTheFileWasSaved(String name, int messages) throws IOException {
    byte[] bytes = bytes(name);
    Recording clean = Recording.of(bytes);
    assertThat(new FixLog().recognizes(bytes)).isTrue();
    assertThat(clean.reasons).isEmpty();
    assertThat(clean.outcomes).hasSize(messages);
    assertThat(clean.column(Column.ORDER_ID)).isNotEmpty().doesNotContainNull();

    String windows = new String(bytes, ISO_8859_1).replace("\r", "").replace("\n", "\r\n");
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      for (String mark : List.of("", "\uFEFF")) {
        byte[] saved = (mark + windows).getBytes(charset);
        assertThat(new FixLog().recognizes(saved)).isTrue();
        assertThat(Recording.of(saved).meaning()).isEqualTo(clean.meaning());
      }
    }

    Lake lake = new Lake();
    lake.load(windows);
    assertThat(lake.decode(windows).column(Column.ORDER_ID))
        .isEqualTo(clean.column(Column.ORDER_ID));
    assertThat(lake.load(windows).alreadyLoaded()).isEqualTo(messages);
  }

  @Test
  void brokerLogHasItsFillsAndItsBust() throws IOException {
    Recording log = Recording.of(bytes("broker-acceptance.log"));
    assertThat(tally(log.column(Column.MESSAGE_TYPE)))
        .isEqualTo(Map.of("8", 198L, "G", 62L, "D", 40L, "9", 17L, "F", 11L));
    List<Event> fills = ofType(log, "FILL");
    assertThat(fills).hasSize(27);
    assertThat(fills.stream().mapToLong(fill -> fill.number(Column.LAST_QUANTITY)).sum())
        .isEqualTo(6663 * Decimals.ONE);
    assertThat(ofType(log, "BUST")).hasSize(1);
    assertThat(EventValues.of(ofType(log, "BUST").get(0)))
        .containsEntry("ref_exec_id", "UUKO20030300002a")
        .containsEntry("last_quantity", new BigDecimal(500));
    assertThat(log.column(Column.SYMBOL)).doesNotContainNull();
    assertThat(log.flags()).isEmpty();
  }

  @Test
  void brokerLogHasOneOrderIdForEachOrderOfTheBroker() throws IOException {
    Recording log = Recording.of(bytes("broker-acceptance.log"));
    assertThat(new HashSet<>(log.column(Column.ORDER_ID))).hasSize(40);
    for (Column id : List.of(Column.VENUE_ORDER_ID, Column.CLIENT_ORDER_ID)) {
      Map<String, Set<String>> orders = new HashMap<>();
      for (Event event : log.events) {
        if (event.has(id)) {
          orders
              .computeIfAbsent(event.string(id), unused -> new HashSet<>())
              .add(event.string(Column.ORDER_ID));
        }
      }

      assertThat(orders.values()).allSatisfy(ids -> assertThat(ids).hasSize(1));
    }
  }

  @Test
  void brokerLogRotatedAtAnyLineKeepsItsOrderIds() throws IOException {
    String log = new String(bytes("broker-acceptance.log"), ISO_8859_1);
    List<String> whole = Recording.of(log).column(Column.ORDER_ID);
    Lake lake = new Lake();
    log.lines().forEach(lake::load);
    assertThat(lake.column(Column.ORDER_ID)).isEqualTo(whole);
  }

  @Test
  void barsAndCaretsGiveTheSameEventsAndFingerprints() throws IOException {
    Recording bars = Recording.of(bytes("pipes.log"));
    assertThat(bars.meaning()).isEqualTo(Recording.of(bytes("caret-a.log")).meaning());
    assertThat(bars.flags()).isEmpty();
  }

  // It is a session message, so no row shows it.
  @ParameterizedTest
  @ValueSource(strings = {"pipes.log", "caret-a.log"})
  void exampleLogHasOneWrongChecksum(String name) throws IOException {
    byte[] log = bytes(name);
    List<String> flags = new ArrayList<>();
    for (int at = 0; at < log.length; at++) {
      if (Syntax.isStart(log, at, log.length)) {
        Message parsed = new Message();
        new MessageParser().parse(log, at, log.length, parsed);
        flags.addAll(parsed.flags());
      }
    }

    assertThat(flags).containsExactly("BAD_CHECKSUM");
  }

  @Test
  void editedMessagesAreDecodedAndFlagged() throws IOException {
    Recording zeros = Recording.of(bytes("zero-lengths.fix"));
    assertThat(zeros.events)
        .hasSize(100)
        .allSatisfy(event -> assertThat(event.strings(Column.FLAGS)).contains("BAD_BODY_LENGTH"));
    Recording custom = Recording.of(bytes("custom-tags.log"));
    assertThat(custom.flags()).contains("BAD_CHECKSUM", "CLOCK_MISMATCH");
    assertThat(Recording.extra(custom.rows().get(2)))
        .containsEntry("party.1001", "PartyID2")
        .containsKeys("10001", "10003");
  }

  @Test
  void cmeDropCopyGivesTheWrappedFill() throws IOException {
    Recording log = Recording.of(bytes("cme-drop-copy.txt"));
    assertThat(log.rows().get(0))
        .containsEntry("event_type", "FILL")
        .containsEntry("side", "BUY")
        .containsEntry("symbol", "ESH5")
        .containsEntry("last_quantity", BigDecimal.ONE)
        .containsEntry("last_price", new BigDecimal(208700))
        .containsEntry("sequence", 158L)
        .doesNotContainKey("previous_client_order_id");
    assertThat(log.flags()).contains("BAD_CHECKSUM");
  }

  @Test
  void fixtTakesItsVersionFromTheLogon() throws IOException {
    assertThat(Recording.of(bytes("fixt-orders.fix")).column(Column.PROTOCOL))
        .containsOnly("FIX.5.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"aapl-20200130.itch", "aapl-20200130.book-after-1001.csv"})
  void otherFilesAreNotTakenForFix(String name) throws IOException {
    byte[] bytes = Files.readAllBytes(SharedData.file("itch/" + name));
    assertThat(new FixLog().recognizes(bytes)).isFalse();
  }

  private static byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(SharedData.file("fix/" + name));
  }

  private static List<Event> ofType(Recording log, String type) {
    return log.events.stream().filter(e -> type.equals(e.string(Column.EVENT_TYPE))).toList();
  }

  private static Map<String, Long> tally(List<String> values) {
    return values.stream().collect(Collectors.groupingBy(value -> value, Collectors.counting()));
  }
}
