package io.tapelake.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.http.v1.AppendRequest;
import io.tapelake.http.v1.OrderEvent;
import java.io.IOException;
import java.util.List;

/** A Jazzer target: whatever is taken, protobuf's generated parser reads as the same events. */
public final class ProtobufBodyFuzzer {
  private ProtobufBodyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    Body body = BodyInvariants.check(ProtobufEvents.FORMAT, data);
    if (body == null || !body.faults().isEmpty()) {
      return;
    }

    List<OrderEvent> expected = AppendRequest.parseFrom(data).getEventsList();
    assertThat(body.lines()).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      Event event = body.lines().get(i).event();
      assertThat(event.number(Column.SEQUENCE)).isEqualTo(expected.get(i).getSequence());
      assertThat(event.number(Column.TS_NS)).isEqualTo(expected.get(i).getTsNs());
      if (!expected.get(i).getAccount().isEmpty()) {
        assertThat(event.string(Column.ACCOUNT)).isEqualTo(expected.get(i).getAccount());
      }
    }
  }
}
