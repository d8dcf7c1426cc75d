package io.tapelake.http;

import static io.tapelake.events.EventTable.ORDERS;
import static io.tapelake.http.RunningFeed.line;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.EventValues;
import io.tapelake.http.RunningFeed.Answer;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldsTest {
  @Test
  void aLineBecomesARow() throws Exception {
    String line =
        """
        {"sequence":1,"event_type":"new","ts":"2026-03-02T09:30:00.123456789-05:00",\
        "order_id":77,"symbol":"BRK B","side":"buy","quantity":0.00000001,\
        "limit_price":"9999999999.99999999","trading_date":"2026-03-03","text":"größe 😀",\
        "desk":null,"trader":"","channel":"mine","urgent":true,"fee":1.10,\
        "legs":[{"a": 1e400}, "]"],"extra":{"note":"","side":"up","o":{}}}\
        """;
    MemoryGateway kafka = new MemoryGateway();
    try (RunningFeed feed = new RunningFeed(kafka, "venue", "xoff")) {
      assertThat(feed.post("oms", "\uFEFF" + line + "\r\n\r\n").number("flagged")).isZero();
    }

    assertThat(kafka.rows(ORDERS).get(0))
        .containsExactlyInAnyOrderEntriesOf(
            Map.ofEntries(
                Map.entry("sequence", 1L),
                Map.entry("event_type", "NEW"),
                Map.entry("ts_ns", 1772461800123456789L),
                Map.entry("accept_ns", 1772461800123456789L),
                Map.entry("ingress_ns", 1773144000000000007L),
                Map.entry("trading_date", LocalDate.of(2026, 3, 3)),
                Map.entry("order_id", "http/oms/1/77"),
                Map.entry("venue", "XOFF"),
                Map.entry("symbol", "BRK.B"),
                Map.entry("source_symbol", "BRK B"),
                Map.entry("side", "BUY"),
                Map.entry("quantity", new BigDecimal("0.00000001")),
                Map.entry("limit_price", new BigDecimal("9999999999.99999999")),
                Map.entry("text", "größe 😀"),
                Map.entry("protocol", "HTTP.JSON"),
                Map.entry("sender", "http/oms"),
                Map.entry("raw", ByteBuffer.wrap(line.getBytes(UTF_8))),
                Map.entry(
                    "extra",
                    Map.of(
                        "order_id", "77",
                        "channel", "mine",
                        "urgent", "true",
                        "fee", "1.10",
                        "legs", "[{\"a\": 1e400}, \"]\"]",
                        "note", "",
                        "extra.side", "up",
                        "o", "{}"))));
  }

  @Test
  void theReplyTellsOfFlags() throws Exception {
    MemoryGateway kafka = new MemoryGateway();
    try (RunningFeed feed = new RunningFeed(kafka)) {
      Answer answer =
          feed.post(
              "oms",
              line(1, "'quantity':1e10")
                  + line(2, "").replace("1772", "1872")
                  + line(3, "").replace("NEW", "FILL").replace("O3", "O1"));

      assertThat(answer.number("flagged")).isEqualTo(3);
      assertThat(answer.json().get("warnings").findValuesAsText("cause"))
          .containsExactly(
              "NUMBER_OUT_OF_RANGE: quantity '1e10' does not fit decimal(18,8)",
              "CLOCK_MISMATCH: its time is over 30 minutes in the future",
              "MISSING_FIELD: it has no last_price",
              "MISSING_FIELD: it has no last_quantity");
      assertThat(kafka.column("flags"))
          .containsExactly(
              List.of("NUMBER_OUT_OF_RANGE"), List.of("CLOCK_MISMATCH"), List.of("MISSING_FIELD"));
    }
  }

  @Property(tries = 300, seed = "1")
  void everyDecimalThatFitsIsExact(
      @ForAll @LongRange(min = -Decimals.MAX, max = Decimals.MAX) long unscaled) throws Exception {
    BigDecimal value = BigDecimal.valueOf(unscaled, Decimals.SCALE);
    for (String text :
        List.of(
            value.toPlainString() + "000",
            "'" + value.toPlainString() + "'",
            unscaled + "e-8",
            value.stripTrailingZeros().toString())) {
      assertThat(read(line(1, "'quantity':" + text)).lines().get(0).event().number(Column.QUANTITY))
          .isEqualTo(unscaled);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "quantity, 0.000000001, NUMBER_OUT_OF_RANGE",
    "quantity, 10000000000, NUMBER_OUT_OF_RANGE",
    "last_price, 0.30000000000000004, NUMBER_OUT_OF_RANGE",
    "last_price, 1e999999999, NUMBER_OUT_OF_RANGE",
    "last_price, 1e-99999999999, NUMBER_OUT_OF_RANGE",
    "quantity, '1,5', BAD_NUMBER",
    "quantity, NaN, BAD_NUMBER",
    "quantity, ١٢, BAD_NUMBER",
    "time_in_force, FOREVER, UNKNOWN_CODE",
    "order_type, 2, UNKNOWN_CODE",
    "venue, Big Exchange, UNKNOWN_CODE",
    "accept_ns, 2026-03-02T09:30:00, BAD_TIME",
    "sending_ns, 9223372036854775808, BAD_TIME",
    "trading_date, 2026-02-30, BAD_TIME",
  })
  void aValueThatCannotBeStoredIsFlaggedAndKeepsItsText(String column, String text, String flag)
      throws Exception {
    Body body = read(line(1, "'" + column + "':'" + text + "'"));

    assertThat(EventValues.of(body.lines().get(0).event()))
        .doesNotContainKey(column)
        .containsEntry("flags", List.of(flag))
        .containsEntry("extra", Map.of("order_id", "O1", column, text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "'sequence':1,         |                     | it has no sequence",
        ":1,                   | :-1,                | sequence '-1' is not a whole number",
        ":1,                   | :1.5,               | sequence '1.5' is not a whole number",
        "NEW                   | ORDER               | event_type 'ORDER' is none of NEW_REQUEST,",
        "'ts_ns'               | 'time'              | it has no ts_ns",
        "1772461800000000001   | 1772461800000       | neither epoch nanoseconds nor ISO 8601",
        "1772461800000000001   | 1.7724618e18        | neither epoch nanoseconds nor ISO 8601",
        "1772461800000000001   | '2026-03-02T09:30'  | neither epoch nanoseconds nor ISO 8601",
        "1772461800000000001   | '2300-01-01T00:00Z' | from 1973 to 2262",
        "'O1'                  | ''                  | it has no order_id, client_order_id or",
        "'BUY'                 | 'BUY','side':'SELL' | it has field 'side' twice",
        "'BUY'                 | ['BUY']             | side is an object or an array",
        "BUY                   | \\ud83d             | half of a UTF-16 surrogate pair",
        "}                     |                     | it ends inside its object",
        "}                     | }{}                 | it goes on after its object",
        "{                     | [{                  | it is not a JSON object",
      })
  void aBadLineHasItsCause(String good, String bad, String cause) throws Exception {
    String replacement = bad == null ? "" : bad.replace('\'', '"');

    assertThat(cause(line(1, "").replace(good.replace('\'', '"'), replacement))).contains(cause);
  }

  @Test
  void numbersMustRiseWithinARequest() throws Exception {
    assertThat(cause(line(2, "") + line(2, ""))).startsWith("sequence 2 follows 2");
  }

  @Test
  void otherEncodingsAreNamed() throws Exception {
    String line = line(1, "'text':'größe'");

    assertThat(cause(line.getBytes(ISO_8859_1))).isEqualTo("it is not UTF-8");
    assertThat(cause(line.getBytes(UTF_16))).contains("UTF-16");
    assertThat(cause(line.getBytes(UTF_16LE))).contains("UTF-16");
  }

  @Test
  void linesHaveLimits() throws Exception {
    String fields =
        IntStream.range(0, 251).mapToObj(i -> "'f" + i + "':1").collect(Collectors.joining(","));

    assertThat(cause(line(1, "'text':'" + "x".repeat(65_536) + "'"))).contains("65536 bytes");
    assertThat(cause(line(1, "'a':" + "[".repeat(16) + "]".repeat(16)))).contains("16 deep");
    assertThat(read(line(1, "'a':" + "[".repeat(15) + "]".repeat(15))).faults()).isEmpty();
    assertThat(cause(line(1, fields))).contains("more than 256 fields");
    assertThat(cause(line(1, "").replace("O1", "x".repeat(257)))).contains("256 characters");
    assertThat(read("x\n".repeat(1_000_000)).faults()).hasSize(Limits.LISTED);
    assertThat(read(line(1, "'quantity':" + "9".repeat(60_000))).lines().get(0).warnings())
        .singleElement()
        .asString()
        .startsWith("NUMBER_OUT_OF_RANGE");
  }

  @Test
  void theFingerprintIsAStoredFormat() throws Exception {
    assertThat(read(line(1, "")).lines().get(0).fingerprint()).isEqualTo(-4952227095412515839L);
  }

  private static Body read(String text) throws Refusal {
    return Body.read(JsonLines.FORMAT, text.getBytes(UTF_8));
  }

  private static String cause(String text) throws Refusal {
    return cause(text.getBytes(UTF_8));
  }

  private static String cause(byte[] bytes) throws Refusal {
    List<Body.Fault> faults = Body.read(JsonLines.FORMAT, bytes).faults();
    assertThat(faults).hasSize(1);
    return faults.get(0).remark().cause();
  }
}
