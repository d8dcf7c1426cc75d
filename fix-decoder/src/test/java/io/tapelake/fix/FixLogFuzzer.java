package io.tapelake.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.DecodeOptions;
import io.tapelake.events.Event;
import io.tapelake.events.FeedException;
import io.tapelake.events.MessageSink;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;

/** A Jazzer target: any bytes as a log. */
public final class FixLogFuzzer {
  private FixLogFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) {
    Recording whole;
    try {
      whole = Recording.of(data);
    } catch (FeedException e) {
      assertThat(e.getMessage()).containsAnyOf("no FIX message", "not a FIX log");
      return;
    }

    InputStream trickle =
        new ByteArrayInputStream(data) {
          @Override
          public synchronized int read(byte[] into, int from, int length) {
            return super.read(into, from, Math.min(length, 3));
          }
        };
    assertThat(Recording.of(trickle, DecodeOptions.of("test.log"), new FixLog()).meaning())
        .isEqualTo(whole.meaning());
    assertThat(whole.positions).isSorted().doesNotHaveDuplicates();
    assertThat(whole.letters).allMatch(letter -> letter.length() <= MessageSink.MAX_RAW_BYTES);
    assertThat(whole.reasons).allMatch(reason -> reason.startsWith("Cannot read the message at"));
    for (Event event : whole.events) {
      for (Column column : List.of(Column.ORDER_ID, Column.EVENT_TYPE, Column.SENDER)) {
        assertThat(event.string(column)).isNotEmpty();
      }

      assertThat(new String(event.bytes(Column.RAW), ISO_8859_1)).startsWith("8=FIX");
      List<String> extra = event.strings(Column.EXTRA);
      for (int key = 0; key < extra.size(); key += 2) {
        assertThat(extra.get(key)).isNotIn("96", "554", "925", "1402", "1404");
      }
    }
  }
}
