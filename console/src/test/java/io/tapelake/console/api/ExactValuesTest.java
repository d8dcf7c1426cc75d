package io.tapelake.console.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExactValuesTest {
  record Sample(long tsNs, int depth, Object ids, JsonRows rows) {}

  @Test
  void longsAndDecimalsAreWrittenAsStrings() {
    JsonRows rows = new JsonRows();
    rows.start(List.of("id", "price", "raw", "desk"));
    rows.add(
        Arrays.asList(
            Long.MAX_VALUE, new BigDecimal("100.00000000"), ByteBuffer.wrap(new byte[] {1}), null));

    assertThat(
            new String(Json.bytes(new Sample(9007199254740993L, 5, new long[] {-1}, rows)), UTF_8)
                .replace('"', '\''))
        .isEqualTo(
            "{'ts_ns':'9007199254740993','depth':5,'ids':['-1'],'rows':"
                + "[{'id':'9223372036854775807','price':'100','raw':'AQ==','desk':null}]}");
  }

  @Test
  void timesAreReadToTheNanosecondOrRefused() throws IOException {
    String body =
        """
        {"number": 1772461800000000001, "iso": "2026-03-02T09:30:00.000000001-05:00",
         "local": "2026-03-02T09:30:00", "late": "2300-01-01T00:00:00Z", "rounded": 1.7e18}
        """;
    Parameters times = Parameters.of(Json.parse(body.getBytes(UTF_8)));

    assertThat(times.nanos("number")).contains(1772461800000000001L).isEqualTo(times.nanos("iso"));
    for (String name : List.of("local", "late", "rounded")) {
      assertThatThrownBy(() -> times.nanos(name)).hasMessageStartingWith("Cannot use `" + name);
    }
  }
}
