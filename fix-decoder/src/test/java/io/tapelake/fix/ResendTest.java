package io.tapelake.fix;

import static io.tapelake.fix.Wire.bars;
import static io.tapelake.fix.Wire.report;
import static io.tapelake.fix.Wire.request;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Decimals;
import io.tapelake.events.Origin;
import io.tapelake.events.channels.Counts;
import java.util.HashSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResendTest {
  private static final String NEXT_DAY = "20240305-08:00:00";
  private static final String POSS_DUP = "43=Y|122=" + Wire.MONDAY + "|";
  private static final String FILL = Wire.FILL + "60=" + Wire.MONDAY + "|";

  private final Lake lake = new Lake();

  @ParameterizedTest
  @ValueSource(strings = {POSS_DUP, "97=Y|", "97=Y|58=replayed|"})
  void resendIsDuplicateInEitherOrderEvenOnTheNextDay(String marks) {
    String resend = report("8", NEXT_DAY, marks + FILL);
    assertThat(lake.load(report(FILL) + resend).duplicates()).isEqualTo(1);
    Lake reversed = new Lake();
    assertThat(reversed.load(resend).stored()).isEqualTo(1);
    assertThat(reversed.load(report(FILL)).duplicates()).isEqualTo(1);
  }

  @Test
  void resentRequestMayBeReorderedAndRestamped() {
    String later = "20240304-14:31:00";
    Counts counts =
        lake.load(
            request("D", Wire.ORDER + "60=" + Wire.MONDAY + "|")
                + request("D", later, "97=Y|60=" + later + "|44=10.5|40=2|38=100|54=1|55=IBM|11=A|")
                + report("8", later, FILL));
    assertThat(counts.duplicates()).isEqualTo(1);
    assertThat(new HashSet<>(lake.column(Column.ORDER_ID))).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "17=X, 17=Y",
    "54=1, 54=2",
    "37=V, 37=W",
    "14=40, 14=80",
    "150=F, 150=H",
    "55=IBM, 55=GE"
  })
  void anotherTradeIsNoDuplicate(String field, String other) {
    assertThat(lake.load(report(FILL) + report(POSS_DUP + FILL.replace(field, other))).stored())
        .isEqualTo(2);
  }

  @Test
  void reportsWithoutIdsDifferByTime() {
    String restated = "11=A|17=0|150=D|60=20240304-14:30:0";
    assertThat(lake.load(report(restated + "0|") + report("97=Y|" + restated + "1|")).stored())
        .isEqualTo(2);
  }

  @Test
  void unmarkedRepeatIsKeptAndFlagged() {
    lake.load(report(FILL) + report("8", "20240304-14:31:00", FILL));
    assertThat(lake.orders.get(1).strings(Column.FLAGS)).containsExactly("REPEATED_EXEC_ID");
  }

  @Test
  void replayedFillAddsNoQuantityButItsFinalStatusCounts() {
    lake.load(report(FILL) + report("97=Y|" + FILL.replace("39=1", "39=2")));
    assertThat(lake.column(Column.EVENT_TYPE)).containsExactly("FILL", "STATUS");
    assertThat(lake.column(Column.ORDER_STATUS)).endsWith("FILLED");
    assertThat(lake.orders.get(1).has(Column.LAST_QUANTITY)).isFalse();
  }

  @Test
  void replayOfThePastDoesNotUndoWhatFollowed() {
    String full = FILL.replace("39=1", "39=2");
    String replace = "11=A|37=V|17=R|150=5|39=0|44=1|";
    String later = "20240304-14:31:00";
    lake.load(
        report(replace)
            + report(full)
            + report("8", later, "11=A|37=V|17=B|19=X|150=H|39=0|")
            + report("8", later, "11=B|41=A|37=V|17=S|150=5|39=0|44=2|")
            + report("8", later, POSS_DUP + replace)
            + report("8", later, POSS_DUP + full)
            + report("8", NEXT_DAY, "11=B|37=V|17=C|150=4|39=4|"));
    assertThat(lake.column(Column.EVENT_TYPE))
        .containsExactly("REPLACE", "FILL", "BUST", "REPLACE", "CANCEL");
    assertThat(new HashSet<>(lake.column(Column.ORDER_ID))).hasSize(1);
    assertThat(lake.orders.get(4).number(Column.LIMIT_PRICE)).isEqualTo(2 * Decimals.ONE);
  }

  @Test
  void overlappingLogsJoinedIntoOneKeepOneOrder() {
    String start = request("D", Wire.ORDER) + report("11=A|37=V|17=N|150=0|39=0|");
    assertThat(lake.load(start + bars(start) + report(FILL)).alreadyLoaded()).isEqualTo(2);
    assertThat(new HashSet<>(lake.column(Column.ORDER_ID))).hasSize(1);
  }

  // Channels remember these, so a change would load every old file a second time.
  @Test
  void storedFormatsDoNotChange() {
    Recording log = Recording.of(request("D", Wire.ORDER));
    String fields = "8=FIX.4.4|35=D|49=FIRM|56=BROKER|34=7|52=" + Wire.MONDAY + "|" + Wire.ORDER;
    assertThat(log.fingerprints)
        .containsExactly(
            Origin.HASH.hashBytesToLong(fields.replace("|", Wire.SOH).getBytes(UTF_8)));
    assertThat(log.column(Column.ORDER_ID)).containsExactly("BROKER/FIRM/20240304/A/b5434fb8");
  }
}
