package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OuchTest {
  private static final byte[] NONE = new byte[0];

  private final Flow flow = new Flow();
  private final Packets capture = new Packets();
  private final Store store = new Store();

  @Test
  void thePacketTypeChoosesTheLayoutAndAChainHasOneId() {
    capture
        .in(Flow.enter(1, 10_000, NONE))
        .out(flow.accepted(1, 500))
        .out(flow.executed(1, 100, 77));
    capture.in(Flow.replace(1, 2)).out(flow.replaced(1, 2, 400));
    capture.in(Flow.replace(2, 3)).out(flow.out('J').u(4, 3).u(2, 29).text(14, "C3").bytes());
    capture.out(flow.out('B').u(4, 1).u(8, 77).text("E").text(14, "C1").bytes());
    capture.in(new Wire().text("X").u(4, 2).u(4, 0).bytes());
    capture.out(flow.out('C').u(4, 2).u(4, 400).text("U").bytes());

    assertThat(
            rows(
                "event_type",
                "client_order_id",
                "previous_client_order_id",
                "venue_order_id",
                "limit_price",
                "quantity",
                "leaves_quantity",
                "cumulative_quantity",
                "last_quantity",
                "match_id"))
        .containsExactly(
            "NEW_REQUEST C1 - - 1 500 - - - -",
            "NEW C1 - 9001 1 500 500 0 - -",
            "FILL C1 - 9001 1 500 400 100 100 77",
            "REPLACE_REQUEST C2 C1 9001 2 500 - - - -",
            "REPLACE C2 C1 9002 2 500 400 100 - -",
            "REPLACE_REQUEST C3 C2 9002 2 500 - - - -",
            "CANCEL_REJECT C3 - 9002 2 500 400 100 - -",
            "BUST C1 - 9002 2 500 400 0 100 77",
            "CANCEL_REQUEST C2 - 9002 2 500 - - - -",
            "CANCEL C2 - 9002 2 500 0 0 - -");
    assertThat(rows("order_id", "symbol", "side", "protocol", "flags"))
        .containsOnly("XNAS.ouch.10.0.0.1:8003/20240429/1 BRK.B SELL_SHORT OUCH.5.0 -");
    assertThat(rows("ref_exec_id").get(7)).isEqualTo(rows("exec_id").get(2));
    assertThat(rows("reject_reason").get(6)).isEqualTo("INVALID_PRICE");
  }

  @Test
  void readsEveryMessageOf42() {
    Wire enter =
        new Wire()
            .text("O")
            .text(14, "a b")
            .text("B")
            .u(4, 500)
            .text(8, "AAPL")
            .u(4, 1_234_500)
            .u(4, 99_998)
            .text("FIRMYPN")
            .u(4, 0)
            .text("N");
    capture
        .in(enter.bytes())
        .in(enter.text("R").bytes())
        .out(terms('A', "a b", 500, 11).text(" ").bytes());
    capture.out(out('E', "a b").u(4, 100).u(4, 1_234_400).text("R").u(8, 5).bytes());
    capture.out(
        out('G', "a b").u(4, 50).u(4, 1_234_300).text("O").u(8, 6).u(4, 1).text("I").bytes());
    capture.in(
        new Wire()
            .text("U")
            .text(14, "a b")
            .text(14, "c")
            .u(4, 600)
            .u(4, 1_234_500)
            .u(4, 30)
            .text("NN")
            .u(4, 0)
            .bytes());
    capture.out(terms('U', "c", 450, 12).text(14, "a b").bytes());
    capture.out(out('F', "c").u(4, 50).u(4, 1_234_200).text("O").u(8, 6).text("N").bytes());
    capture.out(out('K', "c").u(8, 6).u(4, 1_234_100).text("E").bytes());
    capture.out(out('B', "c").u(8, 5).text("E").bytes());
    capture.in(new Wire().text("M").text(14, "c").text("S").u(4, 400).bytes());
    capture.out(out('M', "c").text("S").u(4, 350).bytes());
    capture.out(out('T', "c").u(4, 1_234_000).text("Y").u(8, 13).bytes());
    capture.out(out('D', "c").u(4, 50).text("Q").u(4, 50).u(4, 1).text("A").bytes());
    capture.in(new Wire().text("X").text(14, "c").u(4, 0).bytes());
    capture.out(out('P', "c").bytes()).out(out('I', "c").bytes());
    capture.out(out('C', "c").u(4, 300).text("T").bytes()).out(out('J', "d").text("H").bytes());
    capture.in(new Wire().text("N").text(14, "c").bytes()).out(out('N', "c").bytes());
    capture.out(flow.out('S').text("E").bytes());

    assertThat(store.load(capture.pcap()).other()).isEqualTo(3);
    assertThat(
            rows(
                "event_type",
                "side",
                "time_in_force",
                "limit_price",
                "venue_order_id",
                "leaves_quantity",
                "cumulative_quantity",
                "last_price",
                "liquidity",
                "order_status"))
        .containsExactly(
            "NEW_REQUEST BUY DAY 123.45 - - - - - -",
            "NEW_REQUEST BUY DAY 123.45 - - - - - -",
            "NEW BUY GTX 123.45 11 500 0 - - NEW",
            "FILL BUY GTX 123.45 11 400 100 123.44 REMOVED PARTIALLY_FILLED",
            "FILL BUY GTX 123.45 11 350 150 123.43 AUCTION PARTIALLY_FILLED",
            "REPLACE_REQUEST BUY GTD 123.45 11 - - - - -",
            "REPLACE BUY GTX 123.45 12 450 150 - - PARTIALLY_FILLED",
            "CORRECTION BUY GTX 123.45 12 450 150 123.42 AUCTION PARTIALLY_FILLED",
            "CORRECTION BUY GTX 123.45 12 450 150 123.41 - PARTIALLY_FILLED",
            "BUST BUY GTX 123.45 12 450 50 123.44 - PARTIALLY_FILLED",
            "REPLACE_REQUEST SELL GTX 123.45 12 - - - - -",
            "REPLACE SELL GTX 123.45 12 350 50 - - PARTIALLY_FILLED",
            "RESTATED SELL GTX 123.4 13 350 50 - - PARTIALLY_FILLED",
            "CANCEL SELL GTX 123.4 13 300 50 - - PARTIALLY_FILLED",
            "CANCEL_REQUEST SELL GTX 123.4 13 - - - - -",
            "PENDING_CANCEL SELL GTX 123.4 13 300 50 - - PENDING_CANCEL",
            "CANCEL_REJECT SELL GTX 123.4 13 300 50 - - PARTIALLY_FILLED",
            "EXPIRE SELL GTX 123.4 13 0 50 - - EXPIRED",
            "REJECT - - - - - - - - REJECTED");
    assertThat(rows("order_id").subList(0, 18))
        .containsOnly("XNAS.ouch.10.0.0.1:8003/20240429/a b");
  }

  // The sizes are the specification's, and so check the sums of the fields.
  @ParameterizedTest
  @CsvSource({
    "V4_2, U, O49 U47 X19 M20 N15",
    "V4_2, S, S10 A66 U80 C28 D38 E40 G45 F41 B32 K36 J24 P23 I23 T36 M28 N23",
    "V5_0, U, O47 U40 X9 M10 Q1 C19 D11 E11",
    "V5_0, S, S10 A64 U68 C18 D32 E36 B36 F49 J29 P13 I13 T30 M18 R16 Q13 X27 G19 K19"
  })
  void everyLayoutHasItsSize(OuchVersion version, char packetType, String sizes) {
    for (String entry : sizes.split(" ", -1)) {
      OuchLayout layout = version.layout(packetType, Slice.of(new Wire().text(entry).bytes()));
      int appendage = layout.appendage() == OuchLayout.Appendage.REQUIRED ? 2 : 0;

      assertThat(entry.substring(0, 1) + (layout.size() + appendage)).isEqualTo(entry);
    }
  }

  @Test
  void readsAppendagesAndMarketPrices() {
    capture.in(
        Flow.enter(1, 0x7FFFFFFF, new Wire().u(2, 0x021C).u(1, 3).u(2, 0x0263).u(1, 0xAB).bytes()));
    capture.in(
        Flow.enter(1, 10_000, new Wire().u(2, 0x0505).u(4, 100).u(2, 0x0507).u(4, -150).bytes()));

    assertThat(rows("order_type", "limit_price", "displayed_quantity"))
        .containsExactly("MARKET - -", "LIMIT 1 100");
    assertThat(rows("order_id").get(0)).endsWith("/3.1");
    assertThat(rows("extra").toString()).contains("tag_99=ab", "peg_offset=-0.015");
  }

  @Test
  void portsAndDaysDoNotShareIds() {
    byte[] accepted = flow.accepted(1, 500);
    capture.out(accepted).serverPort++;
    capture.out(accepted).now = Packets.START.plusSeconds(86_400);
    capture.connect().out(accepted);

    assertThat(rows("order_id")).hasSize(3).doesNotHaveDuplicates();
  }

  @Test
  void resendsAndReplaysCountOnceButTwinsTwice() {
    List<byte[]> messages = Flow.ouch(3);
    capture.in(Flow.enter(1, 10_000, NONE));
    messages.subList(3, 11).forEach(capture::out);
    capture.connect().server(Packets.accepted("DAY", 1)).in(Flow.enter(1, 10_000, NONE));
    messages.subList(0, 11).forEach(capture::out);
    capture.connect().server(Packets.accepted("DAY", 12));
    messages.subList(11, messages.size()).forEach(capture::out);

    assertThat(rows("event_type")).hasSize(messages.size());
    assertThat(rows("order_status", "cumulative_quantity"))
        .filteredOn("FILLED 400"::equals)
        .hasSize(3);
  }

  @Test
  void rotatedFilesGiveTheRowsOfOneFile() {
    List<byte[]> messages = Flow.ouch(3);
    messages.forEach(capture::out);
    Store rotated = new Store();
    for (int[] part : new int[][] {{0, 4}, {4, 9}, {9, 13}, {13, messages.size()}}) {
      Packets file = new Packets();
      file.packets.addAll(capture.packets.subList(part[0], part[1]));
      rotated.load(file.pcap());
    }

    store.load(capture.pcap());
    assertThat(rotated.rows(EventTable.ORDERS))
        .hasSize(18)
        .isEqualTo(store.rows(EventTable.ORDERS));
  }

  @Test
  void aStatedVersionIsHeldTo() {
    byte[] file = capture.out(flow.accepted(1, 500)).pcap();

    assertThatThrownBy(() -> store.load(file, DecodeOptions.of("a").withProtocol("ouch-4.2")))
        .hasMessageContaining("64 bytes is not Nasdaq's (in OUCH 4.2 it has 65 or 66 bytes)");
  }

  @Test
  void aBadMessageInAGoodSessionIsADeadLetter() {
    capture.out(flow.accepted(1, 500)).out(flow.out('A').bytes()).out(flow.executed(1, 500, 1));

    assertThat(rows("order_status")).containsExactly("NEW", "FILLED");
    assertThat(store.rows(EventTable.DEAD_LETTERS, "reason"))
        .singleElement()
        .asString()
        .contains("packet 2", "at least 64 bytes");
  }

  @Test
  void finishedOrdersAreForgotten() {
    OuchDecoder decoder = new OuchDecoder(new VenueDay("XNAS", LocalDate.of(2024, 4, 29)), "port");
    for (int i = 0; i < OuchOrders.MAX_IDLE + 1000; i++) {
      decoder.decode(new OuchMessage(OuchVersion.V5_0, 'S', Slice.of(flow.accepted(i, 5))), 0);
      if (i >= 10) {
        decoder.decode(new OuchMessage(OuchVersion.V5_0, 'S', Slice.of(flow.executed(i, 5, i))), 0);
      }
    }

    assertThat(decoder.rememberedOrders()).isEqualTo(OuchOrders.MAX_IDLE + 10);
  }

  private Wire out(char type, String token) {
    return flow.out(type).text(14, token);
  }

  private Wire terms(char type, String token, long shares, long reference) {
    return out(type, token)
        .text("B")
        .u(4, shares)
        .text(8, "AAPL")
        .u(4, 1_234_500)
        .u(4, 99_999)
        .text("FIRMY")
        .u(8, reference)
        .text("PN")
        .u(4, 0)
        .text("NL");
  }

  private List<String> rows(String... columns) {
    store.load(capture.pcap());
    return store.rows(EventTable.ORDERS, columns);
  }
}
