package io.tapelake.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tapelake.events.channels.SequenceRange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A status and a JSON object, whose fields keep the order in which they are added. */
final class Reply {
  private static final JsonFactory JSON = new JsonFactory();

  private final int status;
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  private Reply(int status) {
    this.status = status;
  }

  static Reply success() {
    return new Reply(200);
  }

  static Reply of(Refusal refusal) {
    return new Reply(refusal.status())
        .with("error", refusal.code())
        .with("message", refusal.getMessage());
  }

  Reply with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  Reply at(ChannelName channel, Position position) {
    return with("channel", channel.name())
        .with("first_sequence", position.isEmpty() ? null : position.first())
        .with("last_sequence", position.isEmpty() ? null : position.last())
        .with("next_sequence", position.next())
        .with("missing", position.missing())
        .with("gaps", position.gaps());
  }

  Reply listing(String name, List<Remark> remarks) {
    return with(name, new ArrayList<>(remarks.subList(0, Math.min(remarks.size(), Limits.LISTED))));
  }

  int status() {
    return status;
  }

  byte[] json() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      for (Map.Entry<String, @Nullable Object> field : fields.entrySet()) {
        json.writeFieldName(field.getKey());
        write(json, field.getValue());
      }

      json.writeEndObject();
    }

    bytes.write('\n');
    return bytes.toByteArray();
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof List<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(json, item);
      }

      json.writeEndArray();
    } else if (value instanceof SequenceRange range) {
      json.writeArray(new long[] {range.first(), range.last()}, 0, 2);
    } else if (value instanceof Remark remark) {
      json.writeStartObject();
      json.writeNumberField("line", remark.line());
      json.writeStringField("cause", remark.cause());
      json.writeEndObject();
    } else {
      json.writeObject(value);
    }
  }
}
