package io.tapelake.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One object a line, keyed by column name. */
final class JsonPrinter extends ResultPrinter {
  private static final JsonFactory FACTORY = new JsonFactory();

  private List<String> keys = List.of();

  JsonPrinter(Writer out) {
    super(out);
  }

  static String json(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    return text.toString();
  }

  // Readers keep only one value for a key, so a repeated column name gets a number.
  @Override
  public void start(List<String> columns) {
    Set<String> used = new LinkedHashSet<>();
    for (String column : columns) {
      String key = column;
      for (int n = 2; used.contains(key) || (n > 2 && columns.contains(key)); n++) {
        key = column + "_" + n;
      }

      used.add(key);
    }

    this.keys = List.copyOf(used);
  }

  @Override
  public void add(List<@Nullable Object> row) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      object.put(keys.get(i), row.get(i));
    }

    line(json(object));
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      json.writeNumber(Texts.of(number));
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(json, item);
      }

      json.writeEndArray();
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(Texts.of(entry.getKey()));
        write(json, entry.getValue());
      }

      json.writeEndObject();
    } else {
      json.writeString(Texts.of(value));
    }
  }
}
