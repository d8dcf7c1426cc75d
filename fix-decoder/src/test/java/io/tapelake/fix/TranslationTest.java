package io.tapelake.fix;

import static io.tapelake.fix.Wire.message;
import static io.tapelake.fix.Wire.report;
import static io.tapelake.fix.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TranslationTest {
  private static final long MONDAY_NS =
      Instant.parse("2024-03-04T14:30:00Z").getEpochSecond() * 1_000_000_000L;
  private static final String TRADE = "55=IBM|32=100|31=10.5|60=" + Wire.MONDAY + "|";

  @ParameterizedTest
  @CsvSource({
    "150=1, FILL",
    "150=2, FILL",
    "150=F, FILL",
    "20=0|150=2, FILL",
    "20=1|150=0|39=0, BUST",
    "20=1|150=2, BUST",
    "150=H, BUST",
    "20=2|150=2, CORRECTION",
    "150=G, CORRECTION",
    "150=0, NEW",
    "150=A, PENDING_NEW",
    "150=6, PENDING_CANCEL",
    "150=E, PENDING_REPLACE",
    "150=4, CANCEL",
    "150=5|39=1, REPLACE",
    "150=8, REJECT",
    "150=C, EXPIRE",
    "150=3, DONE_FOR_DAY",
    "150=D, RESTATED",
    "150=L, TRIGGERED",
    "150=Z, STATUS",
    "20=0|39=1, FILL",
    "20=0|39=6, FILL",
    "20=0|39=4, CANCEL",
    "20=0|39=0, NEW"
  })
  void executionReportsInEveryVersion(String codes, String type) {
    for (String version : List.of("FIX.4.0", "FIX.4.2", "FIX.4.4", "FIXT.1.1")) {
      Map<String, Object> row =
          Recording.row(message(version, "35=8|49=A|56=B|11=A|" + TRADE + codes + "|", UTF_8));
      assertThat(row).containsEntry("event_type", type);
      assertThat(row.containsKey("last_quantity"))
          .isEqualTo(Set.of("FILL", "BUST", "CORRECTION").contains(type));
    }
  }

  @Test
  void statusRepliesAndQuotesGiveNoEvent() {
    String log =
        report("20=3|150=2|32=5|") + report("150=I|") + request("S", "") + request("0", "");
    assertThat(Recording.of(log).outcomes).containsExactly("other", "other", "other", "session");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 0",
    ".5, 500000000",
    ".123, 123000000",
    ".123456, 123456000",
    ".123456789, 123456789",
    ".123456789999, 123456789",
    ".123Z, 123000000"
  })
  void timesKeepTheirNanoseconds(String fraction, long nanos) {
    String time = Wire.MONDAY + fraction;
    assertThat(Recording.row(request("D", time, Wire.ORDER + "60=" + time + "|")))
        .containsEntry("ts_ns", MONDAY_NS + nanos)
        .containsEntry("sending_ns", MONDAY_NS + nanos)
        .doesNotContainKeys("flags", "trading_date");
  }

  @Test
  void leapSecondStaysInItsDay() {
    assertThat(Recording.of(request("D", "20161231-23:59:60.5", Wire.ORDER)).channels)
        .containsExactly(
            new Channel(
                "fix/BROKER/FIRM/2016-12-31",
                "FIRM>BROKER",
                LocalDate.of(2016, 12, 31),
                Channel.Identity.CONTENT));
  }

  @ParameterizedTest
  @ValueSource(strings = {"20230229-10:00:00", "20240304-24:00:00", "99990101-00:00:00", "noon"})
  void impossibleTimeIsNull(String time) {
    Map<String, Object> row = Recording.row(request("D", time, Wire.ORDER));
    assertThat(row).doesNotContainKey("ts_ns");
    assertThat(row).containsEntry("flags", List.of("BAD_TIME", "MISSING_FIELD"));
    assertThat(Recording.extra(row)).containsEntry("52", time);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-0.00000001", "9999999999.99999999", "0010.500000000000", ".5", "7."})
  void decimalsAreExact(String price) {
    assertThat((BigDecimal) Recording.row(request("D", "44=" + price + "|")).get("limit_price"))
        .isEqualByComparingTo(price);
  }

  @ParameterizedTest
  @CsvSource({
    "10000000000, NUMBER_OUT_OF_RANGE",
    "0.000000001, NUMBER_OUT_OF_RANGE",
    "184467440737095516160, NUMBER_OUT_OF_RANGE",
    "'1,5', BAD_NUMBER",
    "1e3, BAD_NUMBER",
    "-, BAD_NUMBER"
  })
  void numberThatDoesNotFitKeepsItsText(String price, String flag) {
    Map<String, Object> row =
        Recording.of(request("D", Wire.ORDER) + report(Wire.FILL + "44=" + price + "|"))
            .rows()
            .get(1);
    assertThat(row).doesNotContainKey("limit_price").containsEntry("flags", List.of(flag));
    assertThat(Recording.extra(row)).containsEntry("44", price);
  }

  @Test
  void customTagsInsideGroupsLoseNoEntry() {
    String parties =
        "453=5|448=ANN|20000=X|447=D|452=11|802=1|523=London|803=25|448=C7|452=3|20000=Y|"
            + "448=D1|452=76|448=VWAP|452=12|2376=22|448=THEM|452=17|";
    String times =
        "768=2|769=20240304-14:29:59.5|20001=Z|770=2|771=OMS|769=20240304-14:29:59.75|770=1|";
    Map<String, Object> row = Recording.of(report(parties + times + Wire.FILL)).rows().get(0);
    assertThat(row)
        .containsEntry("trader", "ANN")
        .containsEntry("client_id", "C7")
        .containsEntry("desk", "D1")
        .containsEntry("algo_id", "VWAP")
        .containsEntry("accept_ns", MONDAY_NS - 500_000_000)
        .containsEntry("ts_ns", MONDAY_NS - 250_000_000)
        .containsEntry("flags", List.of("UNKNOWN_ORDER"))
        .doesNotContainKey("firm");
    assertThat(Recording.extra(row))
        .containsEntry("20000", "X")
        .containsEntry("20000#2", "Y")
        .containsEntry("party.17", "THEM")
        .containsEntry("party.11.sub.25", "London")
        .containsEntry("timestamp.2.origin", "OMS");
  }

  @ParameterizedTest
  @CsvSource({
    "453=2|448=A|452=3|, BAD_GROUP_COUNT",
    "38=200|, REPEATED_TAG",
    "59=Z|, UNKNOWN_CODE"
  })
  void irregularFieldsAreFlagged(String fields, String flag) {
    assertThat(Recording.row(request("D", Wire.ORDER + fields)))
        .containsEntry("flags", List.of(flag));
  }

  @ParameterizedTest
  @CsvSource({
    "55=BRK B, BRK.B",
    "55=BRK|65=B, BRK.B",
    "55=VOD LN, VOD LN",
    "55=ES|167=FUT|107=ESH5, ESH5",
    "55=ES|167=FUT|200=202503|107=E-mini, ES 202503",
    "55=ESH5|167=FUT|200=202503, ESH5",
    "55=IBM|167=OPT|541=20250321|201=1|202=150.50, IBM 20250321 C150.5",
    "55=[N/A]|48=US4592001014|22=4, US4592001014"
  })
  void symbolsNameOneInstrument(String fields, String symbol) {
    assertThat(Recording.row(request("D", fields + "|"))).containsEntry("symbol", symbol);
  }

  @Test
  void reportsStandAloneAndKeepTheOldPriceUntilTheReplace() {
    Recording log =
        Recording.of(
            request("D", Wire.ORDER + "1=ACC|100=BATS|207=XNYS|15=GBp|")
                + request("G", "11=B|41=A|38=200|40=2|44=11|")
                + report("11=A|17=1|150=F|39=E|32=1|31=10|30=EDGX|")
                + report("11=B|41=A|17=2|150=5|39=1|207=NYS|")
                + report("11=B|17=3|150=4|39=4|"));
    assertThat(log.rows())
        .extracting(row -> String.valueOf(row.get("limit_price")))
        .containsExactly("10.5", "11", "10.5", "11", "11");
    assertThat(log.column(Column.VENUE)).containsExactly("BATS", "BATS", "EDGX", "BATS", "BATS");
    assertThat(log.column(Column.INITIATOR))
        .containsExactly("CLIENT", "CLIENT", null, "CLIENT", "VENUE");
    assertThat(log.rows())
        .allSatisfy(
            row ->
                assertThat(row)
                    .containsEntry("symbol", "IBM")
                    .containsEntry("side", "BUY")
                    .containsEntry("account", "ACC")
                    .containsEntry("currency", "GBp"));
  }

  @Test
  void rejectsGiveTheirReasons() {
    Recording log =
        Recording.of(
            request("D", Wire.ORDER)
                + report("9", Wire.MONDAY, "11=B|41=A|37=NONE|39=8|102=0|")
                + report("j", Wire.MONDAY, "372=D|379=A|380=2|")
                + report("11=A|150=8|103=3|"));
    assertThat(log.column(Column.EVENT_TYPE))
        .containsExactly("NEW_REQUEST", "CANCEL_REJECT", "REJECT", "REJECT");
    assertThat(log.column(Column.REJECT_REASON))
        .containsExactly(null, "TOO_LATE", "UNKNOWN_SYMBOL", "EXCEEDS_LIMIT");
    assertThat(new HashSet<>(log.column(Column.ORDER_ID))).hasSize(1);
  }

  @Test
  void tradeReportGivesEachSideItsOwnParties() {
    String sides = "552=2|54=1|37=V1|453=1|448=ANN|452=11|1=ONE|54=2|37=V2|453=1|448=BOB|452=11|";
    for (String body : List.of(TRADE + sides, sides + TRADE)) {
      Recording log = Recording.of(report("AE", Wire.MONDAY, "571=T1|880=M|" + body));
      assertThat(log.column(Column.EVENT_TYPE)).containsExactly("FILL", "FILL");
      assertThat(log.column(Column.SIDE)).containsExactly("BUY", "SELL");
      assertThat(log.column(Column.TRADER)).containsExactly("ANN", "BOB");
      assertThat(log.column(Column.ACCOUNT)).containsExactly("ONE", null);
      assertThat(log.column(Column.MATCH_ID)).containsExactly("M", "M");
      assertThat(log.column(Column.ORDER_ID)).doesNotHaveDuplicates();
      assertThat(log.flags()).isEmpty();
    }
  }

  @Test
  void tradeReportsAmendByReportIdAndTheContraSideIsNoFill() {
    String side = TRADE + "552=1|54=1|37=V1|";
    Recording log =
        Recording.of(
            report("AE", Wire.MONDAY, "571=T1|17=E1|" + TRADE + "552=2|54=1|37=V1|54=2|37=NONE|")
                + report("AE", Wire.MONDAY, "571=T2|572=T1|17=E2|487=2|" + side)
                + report("AE", Wire.MONDAY, "571=T3|572=T2|17=E3|487=1|" + side)
                + report("AE", Wire.MONDAY, "571=T4|856=1|" + side));
    assertThat(log.column(Column.EVENT_TYPE))
        .containsExactly("FILL", "TRADE_REPORT", "CORRECTION", "BUST", "TRADE_REPORT");
    assertThat(log.column(Column.REF_EXEC_ID)).containsExactly(null, null, "E1", "E2", null);
  }

  @Test
  void tradeThatComesAsBothKindsOfReportIsOneFill() {
    String captured = report("AE", Wire.MONDAY, "571=T|17=X|" + TRADE + "552=1|54=1|37=V|");
    for (List<String> files :
        List.of(List.of(report(Wire.FILL) + captured), List.of(captured, report(Wire.FILL)))) {
      Lake lake = new Lake();
      files.forEach(lake::load);
      assertThat(lake.column(Column.EVENT_TYPE)).containsExactly("FILL", "TRADE_REPORT");
    }
  }

  @Test
  void listsAndCrossesGiveOneEventForEachOrder() {
    Recording log =
        Recording.of(
            request("E", "66=L|73=2|11=A|55=IBM|54=1|44=3|11=B|55=HPQ|54=2|")
                + request("s", "548=X|552=2|54=1|11=C|38=5|54=2|11=D|38=6|55=GE|40=2|44=7|"));
    assertThat(log.rows())
        .extracting(
            row ->
                row.get("client_order_id") + " " + row.get("symbol") + " " + row.get("limit_price"))
        .containsExactly("A IBM 3", "B HPQ null", "C GE 7", "D GE 7");
  }

  @Test
  void optionsOverrideTheMessage() {
    byte[] fill = report(Wire.FILL + "75=20240305|30=XNAS|").getBytes(UTF_8);
    assertThat(Recording.of(fill).rows().get(0))
        .containsEntry("trading_date", LocalDate.of(2024, 3, 5));
    DecodeOptions options =
        DecodeOptions.of("a").withDate(LocalDate.of(2024, 3, 1)).withVenue("XLON").withChannel("c");
    Recording log = Recording.of(new ByteArrayInputStream(fill), options, new FixLog());
    assertThat(log.rows().get(0))
        .containsEntry("trading_date", LocalDate.of(2024, 3, 1))
        .containsEntry("venue", "XLON");
    assertThat(log.channels.get(0).name()).isEqualTo("c");
  }
}
