package io.tapelake.queries.evidence;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.events.TapelakeException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * How a pack writes rows, which is part of its format. Packs are compared as parsed values, so
 * spacing, escapes and the order of keys do not matter.
 */
final class Json {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  /** Event order. Rows that still tie came in one message. */
  static final Comparator<JsonNode> IN_TIME =
      Comparator.<JsonNode>comparingLong(row -> number(row, "ts_ns"))
          .thenComparing(row -> text(row, "channel"))
          .thenComparingLong(row -> number(row, "sequence"))
          .thenComparing(row -> text(row, "raw"));

  private Json() {}

  static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** A value that {@link Rows} gave. Numbers become text, so that no reader rounds them. */
  static JsonNode of(@Nullable Object value) {
    JsonNodeFactory nodes = MAPPER.getNodeFactory();
    if (value == null) {
      return nodes.nullNode();
    } else if (value instanceof Boolean truth) {
      return nodes.booleanNode(truth);
    } else if (value instanceof BigDecimal decimal) {
      return nodes.textNode(plain(decimal));
    } else if (value instanceof ByteBuffer bytes) {
      return nodes.textNode(Base64.getEncoder().encodeToString(ByteBuffers.toByteArray(bytes)));
    } else if (value instanceof OffsetDateTime time) {
      return nodes.textNode(TIME.format(time));
    } else if (value instanceof Collection<?> items) {
      ArrayNode array = nodes.arrayNode();
      items.forEach(item -> array.add(of(item)));
      return array;
    } else if (value instanceof Map<?, ?> entries) {
      ObjectNode object = object();
      entries.forEach((key, item) -> object.set(String.valueOf(key), of(item)));
      return object;
    }

    return nodes.textNode(value.toString());
  }

  static String plain(BigDecimal decimal) {
    return decimal.stripTrailingZeros().toPlainString();
  }

  static String time(long ns) {
    return TIME.format(Instant.EPOCH.plusNanos(ns));
  }

  /** Empty for a null. */
  static String text(JsonNode row, String column) {
    return row.hasNonNull(column) ? row.get(column).asText() : "";
  }

  /** The lowest long for a null. */
  static long number(JsonNode row, String column) {
    return row.hasNonNull(column) ? Long.parseLong(text(row, column)) : Long.MIN_VALUE;
  }

  static @Nullable BigDecimal decimal(JsonNode row, String column) {
    return row.hasNonNull(column) ? new BigDecimal(text(row, column)) : null;
  }

  static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  static byte[] document(JsonNode json) {
    return (json.toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8);
  }

  static byte[] lines(List<JsonNode> rows) {
    StringBuilder text = new StringBuilder();
    rows.forEach(row -> text.append(row).append('\n'));
    return text.toString().getBytes(StandardCharsets.UTF_8);
  }

  static JsonNode parse(byte[] document) {
    return parse(new String(document, StandardCharsets.UTF_8));
  }

  static JsonNode parse(String document) {
    try {
      return MAPPER.readTree(document);
    } catch (JsonProcessingException e) {
      throw new TapelakeException("Cannot read JSON: " + e.getOriginalMessage(), e);
    }
  }

  static List<JsonNode> parseLines(byte[] lines) {
    return new String(lines, StandardCharsets.UTF_8).lines().map(Json::parse).toList();
  }
}
