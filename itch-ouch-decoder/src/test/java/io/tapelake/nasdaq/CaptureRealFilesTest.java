package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink;
import io.tapelake.events.channels.Counts;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureRealFilesTest {
  @Test
  void realMoldPacketsHaveTheirSessionNumbersAndGap() throws IOException {
    Recording read = read("itch/pcap/nasdaq-wire/Multiple.Packets.pcap");

    assertThat(read.rows("sequence"))
        .hasSize(39)
        .startsWith("14764496", "19009117")
        .endsWith("19009154");
    assertThat(read.gaps).containsExactly("XNAS.itch.000010059B 14764497-19009116");
    assertThat(read.counts("trading_date")).isEqualTo("{2023-08-22=39}");
    assertThat(read.times("ingress_ns").get(0)).isEqualTo("2023-08-22T13:30:00.007661955Z");
    assertThat(read.times("ts_ns").get(0))
        .isBetween(Instant.parse("2023-08-22T13:30:00.007Z"), read.times("ingress_ns").get(0));
  }

  @ParameterizedTest
  @CsvSource({"nasdaq-wire, XNAS, 46", "nasdaq-rewrapped, XNAS, 71", "bx-rewrapped, XBOS, 56"})
  void noFileShadowsAnotherAndNoneLoadsTwice(String folder, String venue, int total)
      throws IOException {
    Store store = new Store();
    DecodeOptions options = DecodeOptions.of("a.pcap").withVenue(venue);
    try (Stream<Path> files = Files.list(SharedData.file("itch/pcap/" + folder))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString();
        int expected = name.startsWith("SystemEvent") || folder.endsWith("wire") ? 1 : 5;
        Counts counts = store.load(Files.readAllBytes(file), options);

        assertThat(counts.stored())
            .as(name)
            .isEqualTo(counts.read())
            .isEqualTo(name.startsWith("Multiple") ? 39 : expected);
        assertThat(store.load(Files.readAllBytes(file), options).stored()).isZero();
      }
    }

    assertThat(store.count(EventTable.MARKET_DATA)).isEqualTo(total);
    assertThat(store.said).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          EnterOrder    | NEW_REQUEST SELL_SHORT 225 CVLT 63.02 H8FUB8IV LIME - - | 113     | 2023-05-11T13:30:00.011074Z
          OrderAccepted | NEW BUY 40 ADBE 477.78 7682701 MLRO 257340661 -         | 7682701 | 2024-04-29T16:24:07.483486087Z
          Canceled      | CANCEL - - - - - - - USER_REQUESTED                     | 7682701 | 2024-04-29T16:24:07.483708183Z
          CancelOrder   | CANCEL_REQUEST - - - - - - - -                          | 7679601 | 2024-04-29T16:24:07.483428074Z
          """)
  void realOuchMessagesHaveTheirValues(String name, String row, String number, Instant time)
      throws IOException {
    Recording read = read("ouch/nasdaq-5.0/" + name + "Message.pcap");

    assertThat(
            read.rows(
                "event_type",
                "side",
                "quantity",
                "symbol",
                "limit_price",
                "client_order_id",
                "firm",
                "venue_order_id",
                "cancel_reason"))
        .containsExactly(row);
    assertThat(read.rows("extra").get(0)).contains("user_ref_num=" + number);
    assertThat(read.times("ts_ns")).containsExactly(time);
    assertThat(read.sources).hasSize(1);
  }

  @Test
  void aRealCancelFindsItsOrderInAnEarlierFile() throws IOException {
    Store store = new Store();
    store.load(bytes("ouch/nasdaq-5.0/OrderAcceptedMessage.pcap"));
    store.load(bytes("ouch/nasdaq-5.0/CanceledMessage.pcap"));

    String id = "XNAS.ouch.206.200.121.231:8003/20240429/7682701";
    assertThat(
            store.rows(
                EventTable.ORDERS,
                "order_id",
                "symbol",
                "leaves_quantity",
                "order_status",
                "flags"))
        .containsExactly(id + " ADBE 40 NEW -", id + " ADBE 0 CANCELED -");
    assertThat(store.rows(EventTable.ORDERS, "extra").get(1)).contains("canceled_quantity=40");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Client", "Server"})
  void heartbeatsAreCounted(String end) throws IOException {
    Recording read = read("ouch/nasdaq-5.0/" + end + "HeartbeatPacket.pcap");

    assertThat(read.skipped).containsExactly(MessageSink.Skip.SESSION);
    assertThat(read.sources).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "EnterOrderMessage, in OUCH 4.2 it has a token of 14 printable characters at byte 1",
    "OrderAcceptedMessage, message of 65 bytes is not Nasdaq's",
    "ReplaceOrderMessage, in OUCH 4.2 it has 47 bytes",
    "LoginAcceptedPacket, login to session 1689192121"
  })
  void japannextIsRefusedWithTheMismatch(String name, String cause) throws IOException {
    byte[] file = bytes("ouch/japannext/" + name + ".pcap");

    assertThatThrownBy(() -> new Store().load(file))
        .isInstanceOf(FeedException.class)
        .hasMessageContaining(cause);
  }

  private static byte[] bytes(String name) throws IOException {
    return Files.readAllBytes(SharedData.file(name));
  }

  private static Recording read(String name) throws IOException {
    return Recording.of(new Capture(), bytes(name), DecodeOptions.of("a.pcap"));
  }
}
