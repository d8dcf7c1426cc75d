package io.tapelake.queries.named;

import io.tapelake.events.TapelakeException;
import io.tapelake.queries.SqlToken;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query that runs as it stands. Its first line says what it is for, and its parameters are lines
 * of the form {@code VALUE AS name, -- kind[, required]: meaning}, whose values are replaced.
 */
public final class Investigation {
  private static final List<String> BUILT_IN =
      List.of(
          "open_orders",
          "instrument_activity",
          "order_life",
          "cancels",
          "client_activity",
          "busts",
          "order_to_trade",
          "spoofing",
          "wash_trades",
          "marking_the_close");

  private static final String SUFFIX = ".sql";
  private static final int MAX_FILE_BYTES = 100_000;
  private static final Pattern DECLARATION =
      Pattern.compile(
          "(?m)^[ \\t]*+((?!--)\\S.*?) AS \"?([a-z][a-z0-9_]*)\"?,? +-- "
              + "(text|symbol|date|time|integer|number|boolean)(, required)?: (.*)$");

  private final String name;
  private final String text;
  private final Map<String, Parameter> parameters = new LinkedHashMap<>();

  Investigation(String name, String text) {
    this.name = name;
    this.text = text;
    Matcher line = DECLARATION.matcher(text);
    while (line.find()) {
      Parameter.Kind kind = Parameter.Kind.valueOf(line.group(3).toUpperCase(Locale.ROOT));
      Parameter parameter =
          new Parameter(line.group(2), kind, line.group(4) != null, line.group(1), line.group(5));
      // A value in the middle of a comment or a text could end it, and be read as code.
      int start = line.start(1);
      boolean isCode = SqlToken.split(text).stream().anyMatch(token -> token.start() == start);
      if (isCode && parameters.put(parameter.name(), parameter) != null) {
        throw new TapelakeException(
            "Cannot use " + name + ": it has two parameters named " + parameter.name() + ".");
      } else if (!isCode) {
        throw new TapelakeException(
            "Cannot use "
                + name
                + ": its parameter "
                + parameter.name()
                + " is in a comment or a text.");
      }
    }
  }

  public static List<Investigation> builtIn() {
    return BUILT_IN.stream().map(Investigation::resource).toList();
  }

  /**
   * A built-in one, or a file if the name ends in {@code .sql}.
   *
   * @param folder where a relative path starts
   */
  public static Investigation find(String name, Path folder) {
    if (name.endsWith(SUFFIX)) {
      return file(name, folder.resolve(name));
    }

    String known = name.replace('-', '_');
    if (!BUILT_IN.contains(known)) {
      throw new TapelakeException(
          "Cannot find the investigation '%s'. Name a .sql file, or one of %s."
              .formatted(name, String.join(", ", BUILT_IN)));
    }

    return resource(known);
  }

  public String name() {
    return name;
  }

  public String purpose() {
    return text.startsWith("--") ? text.lines().findFirst().orElseThrow().substring(2).strip() : "";
  }

  public List<Parameter> parameters() {
    return List.copyOf(parameters.values());
  }

  /** The file as it stands. */
  public String text() {
    return text;
  }

  /**
   * Fills in the parameters.
   *
   * @param arguments each {@code NAME=VALUE}
   * @param day if not null, it stands for {@code date}, {@code from}, {@code to} and {@code at}
   *     where those are not given: that UTC day, and its last nanosecond
   * @param zone that of times with no offset, or null to refuse those
   */
  public Inquiry with(List<String> arguments, @Nullable LocalDate day, @Nullable ZoneId zone) {
    Map<String, Object> values = new HashMap<>();
    for (String argument : arguments) {
      String[] parts = argument.split("=", 2);
      Parameter parameter = parameters.get(parts[0].replace('-', '_'));
      if (parts.length < 2 || parameter == null) {
        throw refusal(
            "'%s' is not NAME=VALUE with one of the names %s"
                .formatted(parts[0], String.join(", ", parameters.keySet())));
      }

      if (values.put(parameter.name(), parameter.read(parts[1], zone)) != null) {
        throw refusal(parameter.name() + " is given twice");
      }
    }

    if (day != null) {
      fillDay(values, day);
    }

    List<String> missing =
        parameters.values().stream()
            .filter(parameter -> parameter.isRequired() && !values.containsKey(parameter.name()))
            .map(parameter -> parameter.name() + "=" + parameter.kind().name())
            .toList();
    if (!missing.isEmpty()) {
      throw refusal("give " + String.join(" ", missing));
    }

    if (values.get("from") instanceof Instant from
        && values.get("to") instanceof Instant to
        && !from.isBefore(to)) {
      throw refusal("from must be before to, which is left out of the window");
    }

    return new Inquiry(filled(values), BUILT_IN.contains(name) ? firstDay(values) : null);
  }

  private void fillDay(Map<String, Object> values, LocalDate day) {
    Instant start = day.atStartOfDay(ZoneOffset.UTC).toInstant();
    Instant end = start.plus(Duration.ofDays(1));
    Map.of("date", day, "from", start, "to", end, "at", end.minusNanos(1))
        .forEach(
            (key, value) -> {
              Parameter parameter = parameters.get(key);
              if (parameter != null) {
                values.putIfAbsent(key, parameter.read(value.toString(), null));
              }
            });
  }

  private String filled(Map<String, Object> values) {
    return DECLARATION
        .matcher(text)
        .replaceAll(
            line -> {
              Object value = values.get(line.group(2));
              return Matcher.quoteReplacement(
                  value == null
                      ? line.group()
                      : text.substring(line.start(), line.start(1))
                          + Parameter.literalOf(value)
                          + text.substring(line.end(1), line.end()));
            });
  }

  /** A day before any that a built-in one reads. Busts look furthest back. */
  private LocalDate firstDay(Map<String, Object> values) {
    LocalDate first = LocalDate.MAX;
    for (Object value : values.values()) {
      Object day =
          value instanceof Instant time ? LocalDate.ofInstant(time, ZoneOffset.UTC) : value;
      first = day instanceof LocalDate date && date.isBefore(first) ? date : first;
    }

    Parameter days = parameters.get("days");
    int back =
        days == null ? 0 : (Integer) values.getOrDefault("days", Integer.valueOf(days.literal()));
    return first.minusDays(name.equals("busts") ? 93 : back + 7L);
  }

  private TapelakeException refusal(String cause) {
    return new TapelakeException("Cannot run " + name + ": " + cause + ".");
  }

  private static Investigation resource(String name) {
    try (InputStream in = Investigation.class.getResourceAsStream(name + SUFFIX)) {
      return new Investigation(
          name, new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Investigation file(String name, Path path) {
    try {
      if (!Files.isRegularFile(path) || Files.size(path) > MAX_FILE_BYTES) {
        throw new TapelakeException(
            "Cannot read " + path + ": it is not a file of up to " + MAX_FILE_BYTES + " bytes.");
      }

      String text = Files.readString(path).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
      List<SqlToken> tokens = SqlToken.split(text);
      if (tokens.size() < 2 || !(tokens.get(0).isWord("with") || tokens.get(0).isWord("select"))) {
        throw new TapelakeException("Cannot use " + path + ": it must start with WITH or SELECT.");
      }

      return new Investigation(name, text);
    } catch (CharacterCodingException e) {
      throw new TapelakeException("Cannot read " + path + ": it is not UTF-8 text.", e);
    } catch (IOException e) {
      throw new TapelakeException("Cannot read " + path + ": " + e, e);
    }
  }
}
