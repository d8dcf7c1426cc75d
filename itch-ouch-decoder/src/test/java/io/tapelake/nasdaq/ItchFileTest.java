package io.tapelake.nasdaq;

import static io.tapelake.nasdaq.Wire.add;
import static io.tapelake.nasdaq.Wire.delete;
import static io.tapelake.nasdaq.Wire.execute;
import static io.tapelake.nasdaq.Wire.framed;
import static io.tapelake.nasdaq.Wire.itch;
import static io.tapelake.nasdaq.Wire.join;
import static io.tapelake.nasdaq.Wire.replace;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.FeedException;
import io.tapelake.events.Origin;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ItchFileTest {
  private static final DecodeOptions OPTIONS = DecodeOptions.of("01302020.NASDAQ_ITCH50");
  private static final byte[] BID = add(1, 'B', 100, "ZVZZT", 500_199);
  private static final String[] BOOK = {
    "event_type", "symbol", "side", "price", "quantity", "leaves_quantity", "flags"
  };

  @Test
  void anUnknownTypeIsKeptAndTheFileGoesOn() {
    byte[] unknown = itch('z').u(8, 5).bytes();
    Recording day = decode(BID, unknown, unknown, delete(1));

    assertThat(day.rows("sequence", "event_type")).containsExactly("1 ADD", "4 DELETE");
    assertThat(day.unreadable)
        .hasSize(2)
        .startsWith(
            new Recording.Letter(
                "Cannot read message 2 at byte 38: ITCH 5.0 has no message type 'z'",
                ByteBuffer.wrap(framed(unknown))));
  }

  @Test
  void everyTypeIsRefusedOneByteShortOrLong() {
    for (char type : "SRHYLVWKJhAFECXDUPQBINO".toCharArray()) {
      int length = ItchLengths.of(type);
      byte[] start = itch(type).bytes();
      Recording day =
          decode(
              Arrays.copyOf(start, length - 1),
              Arrays.copyOf(start, length),
              Arrays.copyOf(start, length + 1));

      assertThat(day.rows("sequence", "message_type")).containsExactly("2 " + type);
      assertThat(day.reasons())
          .hasSize(2)
          .allMatch(reason -> reason.endsWith("message has " + length + " bytes"));
    }
  }

  @Test
  void aWrongLengthCostsOnlyItsOwnMessage() {
    byte[] file = framed(BID, execute(1, 10, 1), execute(1, 20, 2), delete(1));
    file[38] = 0x7F;
    Recording day = Recording.of(new ItchFile(), file, OPTIONS);

    assertThat(day.rows("sequence", "quantity")).containsExactly("1 100", "3 20", "4 80");
    assertThat(day.unreadable)
        .singleElement()
        .extracting(Recording.Letter::raw)
        .isEqualTo(ByteBuffer.wrap(file, 38, 33));
  }

  @Test
  void theEndMarkerIsNoMessageButNothingAfterItIsLost() {
    byte[] session = join(framed(BID, itch('S').text("C").bytes()), new byte[2]);
    Recording twice = Recording.of(new ItchFile(), join(session, session), OPTIONS);

    assertThat(Recording.of(new ItchFile(), session, OPTIONS).sources).hasSize(2);
    assertThat(twice.rows("flags"))
        .containsExactly(
            "-", "-", "[DUPLICATE_ORDER, AFTER_END_OF_MESSAGES]", "[AFTER_END_OF_MESSAGES]");
    assertThat(twice.reasons())
        .singleElement()
        .asString()
        .endsWith("ends the session, but the file goes on");
  }

  @Test
  void aLongRunOfZerosGivesFewDeadLetters() {
    Recording day =
        Recording.of(
            new ItchFile(), join(framed(BID), new byte[1_000_000], framed(delete(1))), OPTIONS);

    assertThat(day.rows("event_type", "side")).containsExactly("ADD BUY", "DELETE BUY");
    assertThat(day.unreadable).hasSize(16);
  }

  @Test
  void readsCutAtAnyByteGiveTheSameResult() {
    byte[] file =
        join(
            framed(BID, itch('z').bytes(), replace(1, 2, 5, 9)),
            new byte[5],
            framed(delete(2)),
            new byte[] {0, 19, 'D'});
    Recording whole = Recording.of(new ItchFile(), file, OPTIONS);

    assertThat(whole.cutShort)
        .singleElement()
        .extracting(Recording.Letter::reason)
        .asString()
        .endsWith("the file ends 3 bytes into it");
    for (int cut = 0; cut < file.length; cut++) {
      assertThat(
              Recording.of(new ItchFile(), Recording.split(file, cut, file.length), OPTIONS)
                  .everything())
          .isEqualTo(whole.everything());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2020-01-30, 34383145288744, 2020-01-30T14:33:03.145288744Z",
    "2020-01-30, 72000000000001, 2020-01-31T01:00:00.000000001Z",
    "2020-03-06, 34200000000000, 2020-03-06T14:30:00Z",
    "2020-03-08, 0, 2020-03-08T05:00:00Z",
    "2020-03-09, 34200000000000, 2020-03-09T13:30:00Z",
    "2020-11-01, 89999999999999, 2020-11-02T04:59:59.999999999Z",
    "2020-11-02, 34200000000000, 2020-11-02T14:30:00Z"
  })
  void timeCountsFromMidnightInNewYork(LocalDate date, long nanos, Instant expected) {
    Recording day =
        Recording.of(
            new ItchFile(), framed(itch('S', 0, nanos).text("O").bytes()), OPTIONS.withDate(date));

    assertThat(day.times("ts_ns")).containsExactly(expected);
  }

  @Test
  void aTimeOutsideTheDayIsNotBelieved() {
    assertThat(
            decode(itch('S', 0, 86_400_000_000_000L).text("O").bytes())
                .rows("ts_ns", "flags", "extra"))
        .containsExactly("- [TIME_OUT_OF_RANGE] {timestamp=86400000000000}");
  }

  @Test
  void sharesHaveEachMessagesOwnWidthAndPricesFourDecimals() {
    Recording day =
        decode(
            itch('P')
                .u(8, 0)
                .text("B")
                .u(4, 0xFFFF_FFFFL)
                .text(8, "BRK B")
                .u(4, 500_199)
                .u(8, 1)
                .bytes(),
            cross(5_000_000_000L),
            cross(10_000_000_000L),
            cross(0));

    assertThat(day.rows("symbol", "source_symbol", "quantity", "price", "flags", "extra"))
        .containsExactly(
            "BRK.B BRK B 4294967295 50.0199 - -",
            "X X 5000000000 1 - -",
            "X X - 1 [NUMBER_OUT_OF_RANGE] {quantity=10000000000}",
            "X X 0 1 - -");
  }

  @Test
  void anExecutionMayHitAnOrderThatIsNotFirstInItsQueue() {
    assertThat(
            decode(BID, add(2, 'B', 70, "ZVZZT", 500_199), execute(2, 30, 9), delete(1)).rows(BOOK))
        .endsWith("EXECUTE ZVZZT BUY 50.0199 30 40 -", "DELETE ZVZZT BUY 50.0199 100 0 -");
  }

  @Test
  void aReplaceKeepsSideSymbolAndParticipant() {
    byte[] ask =
        itch('F').u(8, 1).text("S").u(4, 100).text(8, "ZVZZT").u(4, 20_000).text("MMKR").bytes();
    Recording day =
        decode(
            ask,
            replace(1, 2, 300, 30_000),
            itch('X').u(8, 2).u(4, 50).bytes(),
            delete(1),
            add(3, 'B', 1, "ZVZZT", 1));

    assertThat(day.rows(BOOK))
        .containsSequence(
            "REPLACE ZVZZT SELL 3 300 300 -",
            "CANCEL ZVZZT SELL 3 50 250 -",
            "DELETE ZVZZT - - - 0 [UNKNOWN_ORDER]");
    assertThat(day.rows("participant", "resting_price", "previous_venue_order_id"))
        .containsExactly("MMKR - -", "MMKR 2 1", "MMKR - -", "- - -", "- - -");
  }

  @Test
  void anExecutionAtAnotherPriceReducesTheOrderAtItsOwn() {
    byte[] crossed = itch('C').u(8, 1).u(4, 40).u(8, 9).text("N").u(4, 500_000).bytes();

    assertThat(
            decode(BID, crossed, execute(1, 60, 10), delete(1))
                .rows("price", "resting_price", "leaves_quantity", "printable", "flags"))
        .endsWith("50 50.0199 60 false -", "50.0199 - 0 true -", "- - 0 - [UNKNOWN_ORDER]");
  }

  @Test
  void irregularOrdersAreKeptAndFlagged() {
    Recording day =
        decode(
            BID,
            execute(1, 101, 1),
            replace(8, 9, 5, 10_000),
            delete(9),
            add(2, '?', 0, "", 1),
            add(-1, 'B', 1, "A", 1),
            itch('D', 8, 1).u(8, -1).bytes());

    assertThat(day.rows(BOOK))
        .endsWith(
            "EXECUTE ZVZZT BUY 50.0199 101 0 [EXCEEDS_OPEN_QUANTITY]",
            "REPLACE ZVZZT - 1 5 5 [UNKNOWN_ORDER]",
            "DELETE ZVZZT - 1 5 0 [UNKNOWN_SIDE]",
            "ADD - - 0.0001 0 0 [ZERO_QUANTITY, BAD_SYMBOL, UNKNOWN_CODE]",
            "ADD A BUY 0.0001 1 1 [NUMBER_OUT_OF_RANGE]",
            "DELETE A BUY 0.0001 1 0 [NUMBER_OUT_OF_RANGE, LOCATE_MISMATCH]");
    assertThat(day.rows("extra")).contains("{side=?}", "{venue_order_id=18446744073709551615}");
  }

  // Juncture predates this type.
  @Test
  void readsPriceDiscovery() {
    byte[] message =
        itch('O')
            .text(8, "NEWCO")
            .text("Y")
            .u(4, 10_000)
            .u(4, 90_000)
            .u(4, 45_000)
            .u(8, 77)
            .u(4, 40_500)
            .u(4, 49_500)
            .bytes();

    assertThat(decode(message).rows("event_type", "symbol", "status", "near_price", "extra"))
        .containsExactly(
            "PRICE_DISCOVERY NEWCO ELIGIBLE 4.5 {minimum_price=1, maximum_price=9, near_time=77, lower_collar=4.05, upper_collar=4.95}");
  }

  @Test
  void onlyLiveOrdersAreRememberedAndStringsAreShared() {
    ItchDecoder decoder = new ItchDecoder(new VenueDay("XNAS", LocalDate.of(2020, 1, 30)));
    String symbol = decoder.decode(Slice.of(BID)).get(0).string(Column.SYMBOL);
    for (long reference = 4; reference < 4000; reference += 4) {
      assertThat(
              decoder
                  .decode(Slice.of(add(reference, 'S', 5, "ZVZZT", 1)))
                  .get(0)
                  .string(Column.SYMBOL))
          .isSameAs(symbol);
      decoder.decode(Slice.of(replace(reference, reference + 1, 9, 1)));
      decoder.decode(
          Slice.of(reference % 8 == 0 ? delete(reference + 1) : execute(reference + 1, 9, 1)));
    }

    assertThat(decoder.liveOrders()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "12302019.NASDAQ_ITCH50.gz, 2019-12-30 XNAS",
    "20191230.BX_ITCH_50, 2019-12-30 XBOS",
    "2026-03-02.venue-DEMO.itch, 2026-03-02 DEMO",
    "20191230.PSX_ITCH_50.gz, 2019-12-30 XPSX",
    "S071321-v50.txt, 2021-07-13 XNAS",
    "S071321-v50-bx.txt, 2021-07-13 XBOS",
    "bx-2020-02-29.itch, 2020-02-29 XNAS"
  })
  void theNameGivesDateAndVenue(String name, String expected) {
    assertThat(
            Recording.of(new ItchFile(), framed(BID), DecodeOptions.of(name))
                .rows("trading_date", "venue"))
        .containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"day.itch", "20190230.itch", "1202001301.itch", "20200130-20200131.itch"})
  void asksForTheDateBeforeAnyEvent(String name) {
    Recording sink = new Recording();

    assertThatThrownBy(
            () ->
                new ItchFile()
                    .decode(new ByteArrayInputStream(framed(BID)), DecodeOptions.of(name), sink))
        .isInstanceOf(FeedException.MissingDate.class)
        .hasMessageContaining("--date");
    assertThat(sink.sources).isEmpty();
  }

  @Test
  void refusesADateThatNanosecondsCannotHold() {
    assertThatThrownBy(
            () ->
                Recording.of(
                    new ItchFile(), framed(BID), OPTIONS.withDate(LocalDate.of(3020, 1, 30))))
        .isInstanceOf(FeedException.class)
        .hasMessage("the date 3020-01-30 is outside the years 1970 to 2261");
  }

  @Test
  void theChannelIsTheVenuesDayUnlessNamed() {
    LocalDate date = LocalDate.of(2020, 1, 30);

    assertThat(Recording.of(new ItchFile(), framed(BID), OPTIONS.withVenue("XBOS")).sources)
        .containsExactly(
            new Recording.Source(
                new Channel("XBOS.itch/2020-01-30", "XBOS.itch", date, Channel.Identity.PREFIX),
                1,
                0,
                Origin.HASH.hashBytesToLong(BID)));
    assertThat(
            Recording.of(new ItchFile(), framed(BID), OPTIONS.withChannel("mine"))
                .sources
                .get(0)
                .channel()
                .source())
        .isEqualTo("mine/2020-01-30");
  }

  private static byte[] cross(long shares) {
    return itch('Q').u(8, shares).text(8, "X").u(4, 10_000).u(8, 2).text("O").bytes();
  }

  private static Recording decode(byte[]... messages) {
    return Recording.of(new ItchFile(), framed(messages), OPTIONS);
  }
}
