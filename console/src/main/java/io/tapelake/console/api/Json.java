package io.tapelake.console.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.function.Function;

/**
 * Writes records, maps and lists, with a record's names in snake case. Every long and decimal is a
 * string, as a browser would round it otherwise. Times are ISO 8601 in UTC, and bytes are Base64.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .addModule(exactValues())
          .build();

  private Json() {}

  public static byte[] bytes(Object value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("Cannot write a " + value.getClass() + " as JSON", e);
    }
  }

  public static JsonNode parse(byte[] bytes) throws IOException {
    return MAPPER.readTree(bytes);
  }

  private static SimpleModule exactValues() {
    SimpleModule module = new SimpleModule();
    write(module, Long.class, Object::toString);
    write(module, long.class, Object::toString);
    write(module, long[].class, values -> Arrays.stream(values).mapToObj(Long::toString).toList());
    write(module, BigInteger.class, Object::toString);
    write(module, BigDecimal.class, value -> value.stripTrailingZeros().toPlainString());
    write(module, Instant.class, Object::toString);
    write(module, OffsetDateTime.class, value -> value.toInstant().toString());
    write(module, LocalDate.class, Object::toString);
    write(module, Duration.class, Object::toString);
    return module;
  }

  private static <T> void write(SimpleModule module, Class<T> type, Function<T, Object> plain) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider provider)
              throws IOException {
            provider.defaultSerializeValue(plain.apply(value), json);
          }
        });
  }
}
