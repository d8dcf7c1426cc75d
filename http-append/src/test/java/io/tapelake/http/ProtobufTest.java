package io.tapelake.http;

import static io.tapelake.events.EventTable.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnknownFieldSet.Field;
import io.tapelake.events.Column;
import io.tapelake.events.EventValues;
import io.tapelake.http.RunningFeed.Answer;
import io.tapelake.http.v1.AppendRequest;
import io.tapelake.http.v1.OrderEvent;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProtobufTest {
  static OrderEvent.Builder order(long sequence) {
    return OrderEvent.newBuilder()
        .setSequence(sequence)
        .setEventType("NEW")
        .setTsNs(1772461800000000001L)
        .setOrderId("O" + sequence)
        .setSymbol("BTC-USD")
        .setSide("BUY");
  }

  static byte[] body(OrderEvent.Builder... events) {
    AppendRequest.Builder request = AppendRequest.newBuilder();
    Arrays.stream(events).forEach(request::addEvents);
    return request.build().toByteArray();
  }

  @Test
  void anEventIsTheSameInEitherFormat() throws Exception {
    OrderEvent.Builder event = order(0).setQuantity("0.00012345").putExtra("wallet", "w1");
    MemoryGateway kafka = new MemoryGateway();
    try (RunningFeed feed = new RunningFeed(kafka)) {
      Answer first =
          RunningFeed.send(
              feed.append("venue/events", body(event, order(1)))
                  .setHeader("Content-Type", "application/x-protobuf"));
      Answer again = feed.post("venue", RunningFeed.line(0, "'quantity':0.00012345,'wallet':'w1'"));

      assertThat(first.number("stored")).isEqualTo(2);
      assertThat(again.number("already_stored")).isEqualTo(1);
    }

    assertThat(kafka.rows(ORDERS).get(0))
        .containsEntry("ts_ns", 1772461800000000001L)
        .containsEntry("quantity", new BigDecimal("0.00012345"))
        .containsEntry("protocol", "HTTP.PROTOBUF")
        .containsEntry("extra", Map.of("order_id", "O0", "wallet", "w1"))
        .containsEntry("raw", ByteBuffer.wrap(event.build().toByteArray()));
  }

  @Test
  void everyFieldIsAColumn() {
    assertThat(OrderEvent.getDescriptor().getFields())
        .filteredOn(field -> !field.isMapField())
        .extracting(FieldDescriptor::getName)
        .allMatch(Translator::isSendersColumn);
  }

  @Test
  void unknownFieldsGoToExtra() throws Exception {
    UnknownFieldSet unknown =
        UnknownFieldSet.newBuilder()
            .addField(1000, Field.newBuilder().addVarint(-5).addVarint(6).build())
            .addField(1001, Field.newBuilder().addFixed32(255).build())
            .addField(1002, bytes('h', 'i'))
            .addField(1003, bytes(0xFF))
            .build();

    Body body = Body.read(ProtobufEvents.FORMAT, body(order(1).setUnknownFields(unknown)));

    assertThat(EventValues.of(body.lines().get(0).event()).get(Column.EXTRA.columnName()))
        .isEqualTo(
            Map.of(
                "order_id", "O1",
                "1000", "-5",
                "1000#2", "6",
                "1001", "0x000000ff",
                "1002", "hi",
                "1003", "0xff"));
  }

  @Test
  void faultsNameTheEventAndTheCause() throws Exception {
    Field asDouble = Field.newBuilder().addFixed64(Double.doubleToLongBits(0.1)).build();

    assertThat(fault(body(order(1), with(OrderEvent.QUANTITY_FIELD_NUMBER, asDouble))))
        .isEqualTo(new Remark(2, "quantity has another type than in append.proto"));
    assertThat(fault(body(with(OrderEvent.TEXT_FIELD_NUMBER, bytes(0xFF)))))
        .isEqualTo(new Remark(1, "text is not UTF-8"));
    assertThat(fault(body(order(1).clearSequence())).cause()).isEqualTo("it has no sequence");
    assertThat(fault(order(1).build().toByteArray()).cause()).contains("not an AppendRequest");
    assertThat(fault(RunningFeed.line(1, "").getBytes(StandardCharsets.UTF_8)).cause())
        .contains("not an AppendRequest");
  }

  @Test
  void aBodyCutInsideAnEventIsRefused() throws Exception {
    byte[] whole = body(order(1), order(2));
    for (int length = body(order(1)).length + 1; length < whole.length; length++) {
      assertThat(fault(Arrays.copyOf(whole, length)))
          .isEqualTo(new Remark(2, "the body is cut short, or not protobuf"));
    }
  }

  private static OrderEvent.Builder with(int number, Field field) {
    return order(2).setUnknownFields(UnknownFieldSet.newBuilder().addField(number, field).build());
  }

  private static Field bytes(int... values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) values[i];
    }

    return Field.newBuilder().addLengthDelimited(ByteString.copyFrom(bytes)).build();
  }

  private static Remark fault(byte[] bytes) throws Refusal {
    return Body.read(ProtobufEvents.FORMAT, bytes).faults().get(0).remark();
  }
}
