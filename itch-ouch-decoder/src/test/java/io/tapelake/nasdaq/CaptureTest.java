package io.tapelake.nasdaq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventTable;
import io.tapelake.events.FileFormat;
import io.tapelake.events.MessageSink;
import io.tapelake.events.channels.Counts;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureTest {
  private static final DecodeOptions OPTIONS = DecodeOptions.of("a.pcap");
  private static final List<byte[]> ITCH = Flow.itch(300, 1);

  private final Packets capture = new Packets();
  private final Store store = new Store();

  /** A capture with every transport and protocol. */
  static Packets mixed() {
    Packets mixed = new Packets().udp(mold(1, 3)).udp(mold(6, 8)).udp(mold(4, 5));
    mixed.connect().client(Packets.login("opensesame")).server(Packets.accepted("DAY", 1));
    mixed.in(Flow.enter(1, 10_000, new byte[0])).in(Flow.replace(1, 2));
    Flow.ouch(1).forEach(mixed::out);
    mixed.serverPort++;
    return mixed.connect().server(Packets.accepted("OTHER", 1)).out(ITCH.get(0)).out(ITCH.get(1));
  }

  @Test
  void everyContainerGivesTheSameEvents() {
    Packets mixed = mixed();
    Recording expected = read(mixed.pcap());

    assertThat(expected.events).hasSize(18);
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      for (byte[] file :
          List.of(mixed.pcap(order, true), mixed.pcap(order, false), mixed.pcapng(order))) {
        assertThat(new Capture().recognizes(file)).isTrue();
        assertThat(new ItchFile().recognizes(file)).isFalse();
        assertThat(read(file).events).isEqualTo(expected.events);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileCutAtAnyByteIsCutShortAndLoadsTheRestOnceGrown(boolean pcapng) {
    byte[] file = pcapng ? mixed().pcapng(ByteOrder.BIG_ENDIAN) : mixed().pcap();
    Recording whole = read(file);
    store.load(file);
    for (int cut = 4; cut < file.length; cut++) {
      byte[] start = Arrays.copyOf(file, cut);

      assertThat(
              Recording.of(new Capture(), Recording.split(file, cut, 1000), OPTIONS).everything())
          .isEqualTo(whole.everything());
      assertThat(read(start).unreadable).isEmpty();
      if (cut % 11 != 0) {
        continue;
      }

      Store grown = new Store();
      grown.load(start);
      grown.load(file);
      assertThat(grown.rows(EventTable.ORDERS)).isEqualTo(store.rows(EventTable.ORDERS));
      assertThat(grown.count(EventTable.MARKET_DATA)).isEqualTo(10);
      assertThat(grown.said).isEmpty();
    }
  }

  @Test
  void lostRepeatedAndShuffledPacketsOfTwoLinesGiveEachMessageOnceInOrder() {
    Store clean = new Store();
    clean.load(new Packets().udp(mold(1, 300)).pcap());
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      List<byte[]> packets = new ArrayList<>();
      for (int first = 1; first < 300; first += 6) {
        int lost = random.nextInt(4);
        packets.addAll(lost == 0 ? List.of() : List.of(mold(first, first + 5)));
        packets.addAll(
            lost == 1 ? List.of() : List.of(mold(first, first + 1), mold(first + 1, first + 5)));
      }

      Collections.shuffle(packets, random);
      Packets messy = new Packets();
      packets.forEach(messy::udp);
      Store loaded = new Store();
      loaded.load(messy.pcap());

      assertThat(loaded.rows(EventTable.MARKET_DATA)).isEqualTo(clean.rows(EventTable.MARKET_DATA));
      assertThat(loaded.gaps()).isEmpty();
    }
  }

  @Test
  void theEndOfASessionAdvancesNothingAndAHeartbeatShowsAGap() {
    capture.udp(mold(1, 2)).udp(Packets.header("DAY", 3, 0xFFFF)).udp(mold(3, 4));
    capture.udp(Packets.header("DAY", 5, 2)).udp(Packets.header("DAY", 7, 0));
    Recording read = read(capture.pcap());

    assertThat(read.rows("sequence", "flags")).containsExactly("1 -", "2 -", "3 -", "4 -");
    assertThat(read.skipped).hasSize(3).containsOnly(MessageSink.Skip.SESSION);
    assertThat(read.gaps).containsExactly("XNAS.itch.DAY 5-6");
  }

  @Test
  void aMessageLaterThanTheWindowIsStillStored() {
    capture.udp(mold(1, 1)).udp(mold(3, 3)).now = Packets.START.plusSeconds(6);
    store.load(capture.udp(mold(4, 4)).udp(mold(2, 2)).pcap());

    assertThat(store.rows(EventTable.MARKET_DATA, "sequence")).containsExactly("1", "3", "4", "2");
    assertThat(store.rows(EventTable.MARKET_DATA, "flags").get(3)).contains("OUT_OF_ORDER");
    assertThat(store.gaps()).containsExactly("2-2");
  }

  @Test
  void whatWaitsIsBounded() throws IOException {
    capture.udp(mold(1, 1)).udp(mold(3, 300)).udp(mold(2, 2));
    Recording read = new Recording();
    Capture.read(
        new ByteArrayInputStream(capture.pcap()),
        new CaptureLoad(OPTIONS, read, new Allowance(10_000), store::replay));

    assertThat(read.rows("sequence")).hasSize(300).endsWith("300", "2");
  }

  @Test
  void badBlocksAndPacketsAreDeadLetters() {
    capture.udp(Packets.mold("DAY", 1, List.of(ITCH.get(0), new byte[0], new byte[] {'z'})));
    byte[] snapped = mold(4, 5);
    Recording read =
        read(capture.udp(Arrays.copyOf(snapped, snapped.length - 1)).udp(mold(6, 6)).pcap());

    assertThat(read.rows("sequence")).containsExactly("1", "4", "6");
    assertThat(read.reasons())
        .hasSize(3)
        .startsWith("Cannot read message 2 in packet 1: it is empty");
    assertThat(read.gaps).containsExactly("XNAS.itch.DAY 5-5");
  }

  @Test
  void aDamagedRecordCostsOnlyItsPacket() {
    capture.udp(mold(1, 1));
    int[] second = {capture.pcap().length + 11, capture.pcapng(ByteOrder.LITTLE_ENDIAN).length + 7};
    capture.udp(mold(2, 2)).udp(mold(3, 3));
    byte[][] files = {capture.pcap(), capture.pcapng(ByteOrder.LITTLE_ENDIAN)};
    for (int i = 0; i < files.length; i++) {
      files[i][second[i]] = 0x70;

      assertThat(read(files[i]).rows("sequence")).containsExactly("1", "3");
      assertThat(read(files[i]).reasons())
          .singleElement()
          .asString()
          .contains("packet 2", "damaged");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "113, 00000001000600000000000000000800",
    "276, 0800000000000001000100060000000000000000",
    "0, 02000000",
    "101, ''"
  })
  void readsOtherLinkTypes(int linkType, String header) {
    byte[] frame = capture.udp(mold(1, 2)).packets.remove(0).frame();
    byte[] ip = Arrays.copyOfRange(frame, 22, frame.length);
    capture.packets.add(
        new Packets.Packet(Packets.START, Wire.join(HexFormat.of().parseHex(header), ip)));
    byte[] file = capture.pcap();
    ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).putInt(20, linkType);

    assertThat(read(file).rows("sequence")).containsExactly("1", "2");
    file[20] = 105;
    assertThatThrownBy(() -> read(file)).hasMessageContaining("its link type is");
  }

  @Test
  void aFragmentIsADeadLetter() {
    capture.udp(mold(1, 1)).udp(mold(2, 2)).packets.get(1).frame()[28] = 0x20;

    assertThat(read(capture.pcap()).reasons())
        .singleElement()
        .asString()
        .contains("packet 2", "fragment");
  }

  @Test
  void theDateIsNewYorksUnlessGiven() {
    capture.now = Instant.parse("2024-01-10T00:30:00Z");
    byte[] file = capture.udp(mold(1, 1)).pcap();

    assertThat(read(file).rows("trading_date")).containsExactly("2024-01-09");
    assertThat(
            Recording.of(new Capture(), file, OPTIONS.withDate(LocalDate.of(2020, 1, 30)))
                .times("ts_ns"))
        .containsExactly(Instant.parse("2020-01-30T14:30:00Z"));
  }

  @Test
  void segmentsMayBeSplitRepeatedAndShuffled() {
    byte[] stream = stream(Flow.ouch(4));
    store.load(new Packets().server(stream).pcap());
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      Packets messy = new Packets().connect();
      for (int at = 0; at < stream.length; ) {
        int overlap = Math.min(at, random.nextInt(3));
        int end = Math.min(stream.length, at + 1 + random.nextInt(1 + seed * 4));
        messy.serverSequence -= overlap;
        messy.server(Arrays.copyOfRange(stream, at - overlap, end));
        at = end;
      }

      messy.packets.addAll(List.copyOf(messy.packets.subList(1, 9)));
      Collections.shuffle(messy.packets.subList(2, messy.packets.size()), random);
      Store loaded = new Store();

      assertThat(loaded.load(messy.pcap()).unreadable()).isZero();
      assertThat(loaded.rows(EventTable.ORDERS))
          .hasSize(24)
          .isEqualTo(store.rows(EventTable.ORDERS));
    }
  }

  @Test
  void aCaptureMayStartAtAnyByteOfASession() {
    for (List<byte[]> messages : List.of(Flow.ouch(4).subList(1, 20), ITCH.subList(0, 19))) {
      byte[] stream = stream(messages);
      for (int start = 1; start < messages.get(0).length + 3; start++) {
        Recording read =
            read(new Packets().server(Arrays.copyOfRange(stream, start, stream.length)).pcap());

        assertThat(read.rows("sequence")).hasSize(18).containsOnly("-");
        assertThat(read.unreadable).hasSize(1);
      }
    }
  }

  @Test
  void aMissingSegmentIsReportedAndEndsTheNumbering() {
    List<byte[]> messages = Flow.ouch(2);
    capture.server(Packets.accepted("DAY", 1)).out(messages.get(1)).serverSequence += 39;
    Recording read = read(capture.out(messages.get(3)).pcap());

    assertThat(read.rows("sequence")).containsExactly("1", "-");
    assertThat(read.reasons())
        .singleElement()
        .asString()
        .contains("the 39 before them were not captured");
  }

  @Test
  void noPartOfAPasswordIsKeptHoweverTheLoginIsCut() {
    byte[] login = Packets.login("opensesame");
    for (int cut = 0; cut < login.length; cut++) {
      for (byte[] part :
          List.of(Arrays.copyOf(login, cut), Arrays.copyOfRange(login, cut, login.length))) {
        Packets file = new Packets().out(new Flow().accepted(1, 1)).client(part);
        Recording read = read(file.pcap());

        assertThat(read.events).hasSize(1);
        assertThat(Stream.concat(read.unreadable.stream(), read.cutShort.stream()))
            .allMatch(
                letter -> !letter.raw().hasRemaining() && !letter.reason().contains("sesame"));
      }
    }
  }

  @Test
  void otherTrafficIsCountedAndAloneIsRefused() {
    byte[] noise = new byte[1400];
    Random random = new Random(1);
    for (int i = 0; i < 500; i++) {
      random.nextBytes(noise);
      capture.udp(noise).server(noise);
    }

    byte[] file = capture.pcap();
    assertThatThrownBy(() -> read(file)).hasMessageContaining("none of its packets is MoldUDP64");
    assertThat(read(Arrays.copyOf(file, FileFormat.HEAD_BYTES)).cutShort).hasSize(1);
    assertThat(store.load(capture.udp(mold(1, 1)).pcap()))
        .isEqualTo(new Counts(1, 0, 0, 0, 1000, 0, 1, 0, 0));
  }

  static byte[] mold(int first, int last) {
    return Packets.mold("DAY", first, ITCH.subList(first - 1, last));
  }

  private static byte[] stream(List<byte[]> messages) {
    return Wire.join(
        messages.stream().map(message -> Packets.soup('S', message)).toArray(byte[][]::new));
  }

  private static Recording read(byte[] file) {
    return Recording.of(new Capture(), file, OPTIONS);
  }
}
