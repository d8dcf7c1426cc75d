package io.tapelake.fix;

import static io.tapelake.fix.Wire.bars;
import static io.tapelake.fix.Wire.message;
import static io.tapelake.fix.Wire.report;
import static io.tapelake.fix.Wire.request;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.events.Channel;
import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
  private static final String ORDER = request("D", Wire.ORDER);
  private static final String FILL = report(Wire.FILL);
  private static final String WRAPPED = wrapped(FILL.replace("\n", ""));

  // Everything that makes the end of a value or a message hard to find.
  private static final String AWKWARD =
      request("A", "98=0|95=7|96=se|cr=t|554=hunter2|")
          + request("D", Wire.ORDER + "58=a=b~c;d \u00e9\uD83D\uDE00\nsecond line|")
          + request("D", Wire.ORDER.replace("=A", "=B") + "354=13|355=x|10=123|44=9|")
          + WRAPPED
          + FILL;

  @ParameterizedTest
  @ValueSource(strings = {"|", "^A", "<SOH>", "\\001", "\\x01", "\u2401", " | ", ","})
  void anySeparatorGivesTheSameMessage(String separator) {
    Recording clean = Recording.of(AWKWARD);
    assertThat(clean.outcomes).containsExactly("session", "events", "events", "events", "events");
    assertThat(clean.flags()).containsOnly("REPEATED_EXEC_ID");
    assertThat(Recording.of(AWKWARD.replace(Wire.SOH, separator)).meaning())
        .isEqualTo(clean.meaning());
  }

  @Test
  void prefixesSuffixesAndMissingNewlinesChangeNothing() {
    List<Object> clean = Recording.of(ORDER + FILL).meaning();
    String order = ORDER.replace("\n", "");
    String fill = FILL.replace("\n", "");
    String bare = order.substring(0, order.length() - 1);
    for (String log :
        List.of(
            order + fill,
            bare + fill,
            bare + "\r" + fill,
            (ORDER + FILL).replace(Wire.SOH, ";"),
            "<in, FIX.4.4:A->B> ("
                + order
                + ")\r\nevent (port=98, seq=8)\n12:00:08"
                + fill
                + " ok")) {
      assertThat(Recording.of(log).meaning()).isEqualTo(clean);
    }
  }

  @Test
  void readsSplitAtAnyByteGiveTheSameResult() {
    for (byte[] log :
        List.of(AWKWARD.getBytes(UTF_8), AWKWARD.replace(Wire.SOH, "^A").getBytes(UTF_16LE))) {
      Recording whole = Recording.of(log);
      for (int split = 0; split <= log.length; split++) {
        InputStream in =
            new SequenceInputStream(
                new ByteArrayInputStream(log, 0, split),
                new ByteArrayInputStream(log, split, log.length - split));
        Recording parts = Recording.of(in, DecodeOptions.of("split.log"), new FixLog());
        assertThat(parts.meaning()).isEqualTo(whole.meaning());
        assertThat(parts.positions).isEqualTo(whole.positions);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u0001", "|", "^A"})
  void fileCutAtAnyByteAndThenGrownEndsAsOneCleanLoad(String separator) {
    String log = AWKWARD.replace(Wire.SOH, separator);
    Lake clean = new Lake();
    clean.load(log);
    for (int cut = 2; cut < log.length(); cut++) {
      Lake lake = new Lake();
      lake.load(log.substring(0, cut));
      lake.load(log);
      assertThat(lake.orders.stream().map(EventValues::of))
          .as("cut after %s", log.substring(0, cut))
          .isEqualTo(clean.orders.stream().map(EventValues::of).toList());
    }
  }

  @Test
  void fileEndingInsideMessageIsCutShort() {
    for (String last : List.of(FILL, WRAPPED)) {
      for (int cut = 2; cut < last.length() - 2; cut++) {
        assertThat(Recording.of(ORDER + last.substring(0, cut)).outcomes)
            .as(last.substring(0, cut))
            .containsExactly("events", "cut");
      }
    }
  }

  @Test
  void truncatedMessageNeverSwallowsTheNext() {
    String heartbeat = request("0", "");
    for (String first : List.of(report(Wire.FILL + "58=" + "x".repeat(99) + "|"), WRAPPED)) {
      for (int cut = 14; cut < first.length() - 9; cut++) {
        for (String between : List.of("\n", "\nevent\n10:00 ", "")) {
          // A message glued on where the wrapped one is due cannot be told from it.
          if (between.isEmpty()
              && (first.startsWith("8=FIX", cut) || first.startsWith("<RTRF>", cut))) {
            continue;
          }

          Recording log = Recording.of(first.substring(0, cut) + between + heartbeat + ORDER);
          assertThat(log.outcomes)
              .as(first.substring(0, cut) + between)
              .endsWith("session", "events")
              .startsWith("unreadable");
          assertThat(log.column(Column.EVENT_TYPE)).containsExactly("NEW_REQUEST");
        }
      }
    }
  }

  @Test
  void deadLetterNamesItsPlaceAndItsSession() {
    Recording log = Recording.of(ORDER + FILL.substring(0, 90) + "\n" + FILL.substring(40));
    assertThat(log.reasons.get(0))
        .isEqualTo(
            "Cannot read the message at line 2, byte "
                + ORDER.length()
                + ": it stops before its checksum (tag 10)");
    assertThat(log.letters.get(0)).isEqualTo(FILL.substring(0, 90));
    assertThat(log.reasons.get(1)).contains("line 3", "no readable start");
    assertThat(log.channels)
        .extracting(Channel::name)
        .containsExactly("FIRM>BROKER", "BROKER>FIRM", "fix.unreadable");
  }

  @Test
  void positionsInUtf16AreThoseOfTheFile() {
    assertThat(Recording.of(("\uFEFF" + ORDER + FILL).getBytes(UTF_16LE)).positions)
        .containsExactly(2L, 2L + 2L * ORDER.length());
  }

  @Test
  void wrappedMessageKeepsItsTagsApartFromTheWrapper() {
    Recording log = Recording.of(WRAPPED);
    assertThat(log.rows().get(0))
        .containsEntry("sender", "BROKER")
        .containsEntry("sequence", 3L)
        .containsEntry("exec_id", "X")
        .doesNotContainKey("extra");
    assertThat(log.channels.get(0).name()).isEqualTo("CME>COPY");
    assertThat(Recording.of(WRAPPED.replace("212=", "212=1")).flags()).contains("BAD_DATA_LENGTH");
    assertThat(Recording.of(request("n", "212=4|213=<a/>|")).outcomes).containsExactly("other");
  }

  @ParameterizedTest
  @ValueSource(strings = {"90=8|", "90=2|", "90=999999999999|", "90=x|", ""})
  void wrongDataLengthSwallowsNoField(String length) {
    assertThat(Recording.row(request("D", length + "91=ABCDE|" + Wire.ORDER)))
        .containsEntry("client_order_id", "A")
        .containsEntry("flags", List.of("BAD_DATA_LENGTH"));
  }

  @Test
  void realBarsInTextAndDataSurviveLogOfBars() {
    String order = request("D", Wire.ORDER + "58=a~~b~10=123~c~|");
    assertThat(Recording.row(bars(order)))
        .containsEntry("text", "a||b|10=123|c|")
        .isEqualTo(Recording.row(order));
    String data = request("D", Wire.ORDER + "354=6|355=a~44=1|");
    assertThat(Recording.row(bars(data))).isEqualTo(Recording.row(data));
  }

  @Test
  void messageQuotedInTextIsNoMessage() {
    for (String quoted : List.of(bars(FILL), bars(FILL).replace('|', '~'))) {
      Map<String, Object> row =
          Recording.row(report("11=Q|150=8|58=Refused " + quoted.strip() + "end|"));
      assertThat(row).containsEntry("event_type", "REJECT").doesNotContainKey("exec_id");
    }
  }

  @Test
  void editedOrMissingLengthAndChecksumAreFlagged() {
    assertThat(Recording.row(ORDER.replace("38=100", "38=200")))
        .containsEntry("flags", List.of("BAD_CHECKSUM"));
    assertThat(Recording.row(ORDER.replaceFirst("9=\\d+.", "")))
        .containsEntry("flags", List.of("BAD_BODY_LENGTH", "BAD_CHECKSUM"));
    assertThat(Recording.row(ORDER.replaceFirst("10=\\d+.", "")))
        .containsEntry("flags", List.of("BAD_CHECKSUM"));
    assertThat(Recording.row(request("D", "38=5|junk|11=A|55=IBM|54=1|")))
        .containsEntry("quantity", new BigDecimal(5))
        .containsEntry("flags", List.of("BAD_FIELD"));
  }

  @Test
  void textSavedInAnotherCharacterSetIsTheSameMessage() {
    String body = "35=D|49=A|56=B|52=" + Wire.MONDAY + "|" + Wire.ORDER + "58=Z\u00fcrich \u20ac|";
    for (Charset sent : List.of(UTF_8, Texts.WESTERN)) {
      String order = message("FIX.4.2", body, sent);
      Recording original = Recording.of(order.getBytes(sent));
      assertThat(original.column(Column.TEXT)).containsExactly("Z\u00fcrich \u20ac");
      assertThat(original.flags()).isEmpty();
      for (Charset saved : List.of(UTF_8, Texts.WESTERN, UTF_16LE)) {
        assertThat(Recording.of(order.getBytes(saved)).meaning()).isEqualTo(original.meaning());
      }
    }
  }

  @Test
  void encodedTextFollowsMessageEncoding() {
    Charset japanese = Charset.forName("Shift_JIS");
    String body = "35=D|49=A|56=B|347=Shift_JIS|" + Wire.ORDER + "354=4|355=\u6771\u4eac|";
    assertThat(
            Recording.of(message("FIX.4.2", body, japanese).getBytes(japanese)).column(Column.TEXT))
        .containsExactly("\u6771\u4eac");
  }

  @Test
  void oversizedInputIsOneDeadLetterEach() {
    String huge = request("D", Wire.ORDER + "9000=x|".repeat(300_000));
    String sides = report("AE", Wire.MONDAY, "552=1001|" + "54=1|".repeat(1001));
    String named = message("35=0|49=" + "X".repeat(129) + "|56=B|");
    Recording log = Recording.of(huge + sides + named + message("49=A|56=B|") + FILL);
    assertThat(log.outcomes)
        .containsExactly("unreadable", "unreadable", "unreadable", "unreadable", "events");
    assertThat(log.reasons.get(0)).endsWith("longer than the limit of 524288 bytes");
    assertThat(log.letters.get(0).length()).isLessThanOrEqualTo(MessageSink.MAX_RAW_BYTES);
  }

  @Test
  void longFileWithoutNewlinesLosesNothingAtBufferEdges() {
    String log = ("x".repeat(524_280) + request("0", "").replace("\n", "").repeat(9000)).repeat(3);
    assertThat(Recording.of(log).outcomes).hasSize(27_000).containsOnly("session");
  }

  @Test
  void failedReadKeepsWhatCameBefore() {
    InputStream failing =
        new SequenceInputStream(
            new ByteArrayInputStream((ORDER + FILL).getBytes(UTF_8)),
            new InputStream() {
              @Override
              public int read() throws IOException {
                throw new EOFException("truncated");
              }

              @Override
              public int read(byte[] into, int offset, int length) throws IOException {
                return read();
              }
            });
    Recording log = new Recording();
    assertThatThrownBy(() -> new FixLog().decode(failing, DecodeOptions.of("a.gz"), log))
        .hasMessage("truncated");
    assertThat(log.events).hasSize(2);
  }

  @Test
  void otherFilesAreRefusedWithTheCause() {
    byte[] capture = ("\u00d4\u00c3\u00b2\u00a1" + ORDER).getBytes(ISO_8859_1);
    assertThat(new FixLog().recognizes(capture)).isFalse();
    assertThatThrownBy(() -> Recording.of(capture)).hasMessageContaining("packet capture");
    assertThatThrownBy(() -> Recording.of("a,b\n1,2\n"))
        .isInstanceOf(FeedException.class)
        .hasMessageContaining("no FIX message");
    assertThat(Recording.of("\r\n").outcomes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\u0001", "|", ";", "^A", "<SOH>", "\\001", " | ", "\u2401"})
  void passwordsReachNothingWhereverTheMessageBreaks(String separator) {
    String secrets = "554=zzz~zzz|925=zzz|95=9|96=zzz|1=zzz|1401=3|1402=zzz|1403=3|1404=zzz|";
    String order = request("D", Wire.ORDER + secrets + "58=got 554=zzz|");
    for (String text : List.of(order, wrapped(order.replace("\n", "")))) {
      String whole = text.replace(Wire.SOH, separator);
      Event event = Recording.of(whole).events.get(0);
      assertThat(event + new String(event.bytes(Column.RAW), UTF_8))
          .contains("554=***")
          .doesNotContain("zz");
      for (int cut = 2; cut < whole.length(); cut++) {
        assertThat(Recording.of(whole.substring(0, cut)).letters.toString()).doesNotContain("zz");
      }

      assertThat(Recording.of(whole.substring(3)).letters.toString()).doesNotContain("zz");
    }

    assertThat(Recording.of(order.replace("zzz", "yyy")).fingerprints)
        .isEqualTo(Recording.of(order).fingerprints);
  }

  @Test
  void utf16AppendedToPlainLogIsReported() {
    String logon = new String(request("A", "554=zzz|98=0|").getBytes(UTF_16LE), ISO_8859_1);
    Recording log = Recording.of((ORDER + FILL + logon).getBytes(ISO_8859_1));
    assertThat(log.outcomes).containsExactly("events", "events", "unreadable");
    assertThat(log.letters.get(0)).contains("554=***");
  }

  @Test
  void mutatedLogsNeverFailAndSpareTheMessageThatFollows() {
    Random random = new Random(20240304);
    String[] pieces = {
      "|",
      "=",
      "\n",
      "\r",
      "10=",
      "8=FIX.4.2|9=",
      "9=",
      "0",
      "99999999999999999999",
      "-",
      ".",
      "213=",
      "<RTRF>",
      "</RTRF>",
      "|552=2|54=1|",
      "|448=",
      "|769=",
      "|35=AE|",
      "|43=Y|",
      "\u00ff"
    };
    String seed = AWKWARD + report("AE", Wire.MONDAY, "571=T|552=2|54=1|448=P|54=2|769=x|");
    for (int round = 0; round < 2000; round++) {
      StringBuilder log = new StringBuilder(seed);
      for (int edits = 1 + random.nextInt(8); edits > 0; edits--) {
        int at = random.nextInt(log.length());
        String piece = pieces[random.nextInt(pieces.length)].replace("|", Wire.SOH);
        log.replace(at, at + random.nextInt(12), random.nextBoolean() ? piece : "");
      }

      String separator = List.of(Wire.SOH, "|", "^A").get(round % 3);
      String text = (log + "\n" + request("F", "11=LAST|41=A|")).replace(Wire.SOH, separator);
      Recording result = Recording.of(text);
      assertThat(result.column(Column.CLIENT_ORDER_ID)).as(text).endsWith("LAST");
      for (Event event : result.events) {
        assertThat(Recording.extra(EventValues.of(event)))
            .hasSize(event.strings(Column.EXTRA).size() / 2);
      }
    }
  }

  private static String wrapped(String inner) {
    String data = "<RTRF>" + inner.replace('|', '~') + "</RTRF>";
    return message(
        "35=n|34=3|49=CME|56=COPY|52="
            + Wire.MONDAY
            + "|212="
            + data.length()
            + "|213="
            + data
            + "|");
  }
}
