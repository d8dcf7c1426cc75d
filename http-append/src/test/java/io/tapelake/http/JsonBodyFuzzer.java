package io.tapelake.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.events.Column;
import io.tapelake.events.ColumnType;
import io.tapelake.events.Decimals;
import io.tapelake.events.Event;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;

/** A Jazzer target: every line is an event or a fault, and stored numbers equal their text. */
public final class JsonBodyFuzzer {
  private static final ObjectMapper JSON = new ObjectMapper();

  // Jackson's own limits on numbers and names are lower than a line's.
  private static final int LONGEST_COMPARED = 1000;

  private JsonBodyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    Body body = BodyInvariants.check(JsonLines.FORMAT, data);
    if (body == null || body.faults().size() == Limits.LISTED) {
      return;
    }

    long read = body.faults().stream().mapToLong(fault -> content(fault.raw())).sum();
    for (Body.Line line : body.lines()) {
      byte[] raw = line.event().bytes(Column.RAW);
      read += content(raw);
      if (raw.length <= LONGEST_COMPARED) {
        compareNumbers(line.event(), raw);
      }
    }

    int mark = new String(data, ISO_8859_1).startsWith("\u00EF\u00BB\u00BF") ? 3 : 0;
    assertThat(read).isEqualTo(content(Arrays.copyOfRange(data, mark, data.length)));
  }

  private static void compareNumbers(Event event, byte[] raw) throws IOException {
    try (JsonParser parser = JSON.createParser(new String(raw, UTF_8))) {
      parser.nextToken();
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        Column column = event.table().column(parser.currentName());
        parser.nextToken();
        if (column != null
            && column.type() == ColumnType.DECIMAL
            && parser.currentToken() != JsonToken.VALUE_NULL
            && !parser.getText().isEmpty()) {
          if (event.has(column)) {
            assertThat(Decimals.toBigDecimal(event.number(column)))
                .isEqualByComparingTo(new BigDecimal(parser.getText()));
          } else {
            assertThat(Extras.textOf(event, column)).isEqualTo(parser.getText());
          }
        }

        parser.skipChildren();
      }
    }
  }

  private static long content(byte[] bytes) {
    return new String(bytes, ISO_8859_1).chars().filter(c -> " \t\r\n".indexOf(c) < 0).count();
  }
}
