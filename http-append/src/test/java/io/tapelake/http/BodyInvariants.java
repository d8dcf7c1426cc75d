package io.tapelake.http;

import static io.tapelake.events.EventTable.DEAD_LETTERS;
import static io.tapelake.events.EventTable.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.BatchBuilder;
import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.events.EventValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;

/** What must hold for any bytes in any format. */
final class BodyInvariants {
  private static final HttpSettings SETTINGS = HttpSettings.read(RunningFeed.settings());

  private BodyInvariants() {}

  /** Returns what was read, or null if the request is too large. */
  static Body check(Format format, byte[] data) throws IOException {
    Body body;
    try {
      body = Body.read(format, data);
    } catch (Refusal e) {
      assertThat(e.status()).isEqualTo(413);
      return null;
    }

    for (Body.Line line : body.lines()) {
      Event event = line.event();
      assertThat(event.bytes(Column.RAW))
          .isEqualTo(at(data, line.offset(), event.bytes(Column.RAW)));
      assertThat(line.warnings().isEmpty()).isEqualTo(!event.has(Column.FLAGS));
      Map<?, ?> extra = (Map<?, ?>) EventValues.of(event).getOrDefault("extra", Map.of());
      assertThat(extra).hasSize(event.strings(Column.EXTRA).size() / 2);
      assertThat(new BatchBuilder(ORDERS).add(event)).isPositive();
    }

    for (Body.Fault fault : body.faults()) {
      assertThat(fault.raw()).isEqualTo(at(data, fault.offset(), fault.raw()));
    }

    checkAppend(format, data, body);
    return body;
  }

  /** All of a request is stored or none, and a retry after a restart changes nothing. */
  private static void checkAppend(Format format, byte[] data, Body body) throws IOException {
    MemoryGateway kafka = new MemoryGateway();
    Call call = new Call.Append(new ChannelName("oms", "oms"), format, data, true, 0);
    boolean good = body.faults().isEmpty();
    for (int attempt = 0; attempt < 2; attempt++) {
      try (Session session = new Session(kafka, SETTINGS, new TestClock())) {
        Reply reply = session.answer(call);
        session.commit();
        assertThat(reply.status()).isEqualTo(good ? 200 : 400);
        assertThat(reply.json()).startsWith('{');
        assertThat(kafka.column("order_id"))
            .hasSize(good ? body.lines().size() : 0)
            .doesNotContainNull();
        assertThat(kafka.rows(DEAD_LETTERS).isEmpty()).isEqualTo(good);
      }
    }
  }

  private static byte[] at(byte[] data, int offset, byte[] part) {
    return Arrays.copyOfRange(data, offset, offset + part.length);
  }
}
