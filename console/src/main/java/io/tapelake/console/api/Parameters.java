package io.tapelake.console.api;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The values of a query string or a JSON body. A bad one is refused by name; "" means absent. */
public final class Parameters {
  private final Map<String, List<String>> values;

  public Parameters(Map<String, List<String>> values) {
    this.values = values;
  }

  static Parameters of(JsonNode object) {
    Map<String, List<String>> values = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      List<String> texts = new ArrayList<>();
      JsonNode value = field.getValue();
      for (JsonNode item : value.isArray() ? value : List.of(value)) {
        if (item.isContainerNode()) {
          throw bad(field.getKey(), "it is not a plain value or a list of them");
        } else if (!item.isNull()) {
          texts.add(item.asText());
        }
      }

      values.put(field.getKey(), texts);
    }

    return new Parameters(values);
  }

  /** For {@code orElseThrow}. */
  public static Refusal missing(String name) {
    return Refusal.badRequest("Cannot do that without `" + name + "`.");
  }

  public Set<String> names() {
    return values.keySet();
  }

  /** Each value of a repeated parameter, or of a JSON array. */
  public List<String> all(String name) {
    return values.getOrDefault(name, List.of()).stream().filter(text -> !text.isEmpty()).toList();
  }

  public Optional<String> text(String name) {
    List<String> all = all(name);
    if (all.size() > 1) {
      throw bad(name, "it has more than one value");
    }

    return all.stream().findFirst();
  }

  public String required(String name) {
    return text(name).orElseThrow(() -> missing(name));
  }

  public int number(String name, int least, int most, int usual) {
    String form = "a whole number from " + least + " to " + most;
    int number = parsed(name, form, Integer::valueOf).orElse(usual);
    if (number < least || number > most) {
      throw bad(name, "it is not " + form);
    }

    return number;
  }

  public Optional<Long> int64(String name) {
    return parsed(name, "a whole number of 64 bits", Long::valueOf);
  }

  public boolean isTrue(String name) {
    Map<String, Boolean> truths = Map.of("true", true, "false", false);
    return text(name)
        .map(text -> Optional.ofNullable(truths.get(text)))
        .map(truth -> truth.orElseThrow(() -> bad(name, "it is not true or false")))
        .orElse(false);
  }

  public Optional<LocalDate> date(String name) {
    return parsed(name, "a date such as 2026-03-02", LocalDate::parse)
        .map(
            date -> {
              if (date.getYear() < 1 || date.getYear() > 9999) {
                throw bad(name, "its year is not from 1 to 9999");
              }

              return date;
            });
  }

  /** Takes nanoseconds since 1970, or ISO 8601 with an offset. */
  public Optional<Long> nanos(String name) {
    return parsed(
        name,
        "nanoseconds since 1970, or a time such as 2026-03-02T14:30:00.000000001Z",
        text -> text.matches("[0-9]+") ? Long.parseLong(text) : epochNanos(text));
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    String form = "one of " + Arrays.toString(type.getEnumConstants());
    return parsed(name, form, text -> Enum.valueOf(type, text));
  }

  /** If the parser throws, the refusal says "it is not" and the form. */
  public <T> Optional<T> parsed(String name, String form, Function<String, T> parser) {
    try {
      return text(name).map(parser);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw bad(name, "it is not " + form);
    }
  }

  private static long epochNanos(String text) {
    Instant time = OffsetDateTime.parse(text).toInstant();
    return Math.addExact(Math.multiplyExact(time.getEpochSecond(), 1_000_000_000L), time.getNano());
  }

  private static Refusal bad(String name, String cause) {
    return Refusal.badRequest("Cannot use `" + name + "`: " + cause + ".");
  }
}
