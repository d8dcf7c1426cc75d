package io.tapelake.fix;

import static io.tapelake.events.EventTable.ORDERS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.EventValues;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quickfix.SessionID;

class LiveRestartTest {
  static final SessionID SESSION = new SessionID("FIX.4.4", "FIRM", "BROKER");

  // A drop copy that shows requests too, with reports that leave out all they can.
  private static final List<String> FLOW =
      List.of(
          "D|" + Wire.ORDER + "1=ACC|59=1|",
          "8|11=A|37=V|17=1|150=0|39=0|44=10.25|",
          "G|11=B|41=A|38=200|40=2|44=11|",
          "8|11=A|37=V|17=2|150=F|39=1|32=10|31=10|",
          "8|11=B|41=A|37=V|17=3|150=5|39=1|",
          "8|11=B|37=V|17=4|150=F|39=1|32=10|31=11|",
          "G|11=C|41=B|38=300|40=2|44=12|",
          "9|11=C|41=B|37=V|39=1|434=2|",
          "8|11=D|41=B|37=V|17=5|150=5|39=1|38=400|40=2|44=13|",
          "8|11=E|41=D|37=V|17=6|150=5|39=1|38=500|40=2|44=14|",
          "8|11=E|37=V|17=7|150=F|39=1|32=10|31=14|",
          "D|11=K|55=IBM|54=2|38=5|40=1|",
          "8|11=K|37=W|17=8|150=0|39=0|",
          "F|11=F|41=E|",
          "8|11=K|37=W|17=9|150=4|39=4|",
          "8|11=E|37=V|17=10|150=4|39=4|",
          "8|11=E|37=V|17=11|19=7|150=H|39=4|32=10|31=14|");

  /** Kafka has the rows before the kill, and the store says that fewer were received. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 100})
  void aKillAnywhereWithAnyOverlapChangesNoRow(int messagesPerTick) {
    MemoryGateway whole = new MemoryGateway();
    run(whole, 0, FLOW.size(), 0, messagesPerTick);
    assertThat(whole.column(ORDERS, Column.ORDER_ID).stream().distinct()).hasSize(2);
    assertThat(rows(whole)).hasSize(FLOW.size()).noneMatch(row -> row.containsKey("flags"));

    for (int killed = 0; killed <= FLOW.size(); killed++) {
      for (int saved = 0; saved <= killed; saved++) {
        for (int resent : List.of(killed, FLOW.size())) {
          MemoryGateway gateway = new MemoryGateway();
          run(gateway, 0, killed, 0, messagesPerTick);
          run(gateway, saved, FLOW.size(), resent, messagesPerTick);

          assertThat(rows(gateway))
              .as("killed after %d, resent from %d to %d", killed, saved, resent)
              .containsExactlyElementsOf(rows(whole));
        }
      }
    }
  }

  @Test
  void opensANewSinkEachDayAndKeepsItsChains() {
    MemoryGateway gateway = new MemoryGateway();
    try (LiveDecoder decoder = new LiveDecoder(gateway, DecodeOptions.of("feed"))) {
      for (int i = 0; i < 6; i++) {
        decode(decoder, i, "52=2024030" + (4 + i / 2) + "-14:30:00|");
        decoder.commit();
      }
    }

    assertThat(gateway.sinks).hasValue(3);
    assertThat(gateway.column(ORDERS, Column.ORDER_ID).stream().distinct()).hasSize(1);
  }

  private static void run(MemoryGateway gateway, int from, int to, int resent, int perTick) {
    try (LiveDecoder decoder = new LiveDecoder(gateway, DecodeOptions.of("feed"))) {
      for (int i = from; i < to; i++) {
        String time = Wire.MONDAY + "." + (100 + i / perTick) + "|";
        decode(decoder, i, i < resent ? "43=Y|52=20240304-15:00:00|122=" + time : "52=" + time);
      }

      decoder.commit();
    }
  }

  private static void decode(LiveDecoder decoder, int index, String header) {
    String[] parts = FLOW.get(index).split("\\|", 2);
    String message =
        Wire.message(
            "35=" + parts[0] + "|49=BROKER|56=FIRM|34=" + (index + 2) + "|" + header + parts[1]);
    byte[] bytes = message.replace("\n", "").getBytes(UTF_8);
    decoder.decode(SESSION, new Arrival(bytes, 0, index + 2, true, false, null));
  }

  private static List<Map<String, Object>> rows(MemoryGateway gateway) {
    return gateway.rows(ORDERS).stream()
        .map(row -> EventValues.of(row.copy().unset(Column.RAW)))
        .toList();
  }
}
