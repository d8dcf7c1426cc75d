package io.tapelake.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** An event as a spool holds it: one JSON object. Trino's listener writes the same format. */
record Entry(String id, Instant time, String source, AuditEvent event) {
  private static final int VERSION = 1;
  private static final int NAME_CHARS = 1000;
  private static final int TEXT_CHARS = 65_536;
  private static final int MOST_DETAILS = 32;
  private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");
  private static final ObjectMapper JSON = new ObjectMapper();

  Entry {
    time = time.truncatedTo(ChronoUnit.MICROS);
    source = cut(source, NAME_CHARS);
    Map<String, String> details = new TreeMap<>();
    event.details().entrySet().stream()
        .sorted(Map.Entry.comparingByKey(AuditTable.COLUMNS_FIRST))
        .limit(MOST_DETAILS)
        .forEach(one -> details.put(cut(one.getKey(), 100), cut(one.getValue(), TEXT_CHARS)));
    event =
        new AuditEvent(
            cut(event.person(), NAME_CHARS),
            cut(event.action(), NAME_CHARS),
            cut(event.object(), NAME_CHARS),
            event.outcome(),
            details);
  }

  static Entry of(Instant time, String source, AuditEvent event) {
    return new Entry(UUID.randomUUID().toString(), time, source, Secrets.hide(event));
  }

  /**
   * Reads what {@link #json} wrote.
   *
   * @throws IllegalArgumentException if it is not an event of this version
   */
  static Entry parse(byte[] bytes) {
    try {
      JsonNode json = JSON.readTree(bytes);
      if (json.path("version").asInt() != VERSION) {
        throw new IllegalArgumentException("it is not an event of version " + VERSION);
      }

      String id = text(json, "event_id");
      Instant time = Instant.parse(text(json, "event_time"));
      if (!id.matches("[\\w-]{1,100}") || time.isBefore(Instant.EPOCH) || time.isAfter(LATEST)) {
        throw new IllegalArgumentException("its event_id or event_time is out of range");
      }

      Map<String, String> details = new TreeMap<>();
      json.path("details")
          .properties()
          .forEach(one -> details.put(one.getKey(), one.getValue().asText()));
      return new Entry(
          id,
          time,
          text(json, "source"),
          new AuditEvent(
              text(json, "person"),
              text(json, "action"),
              text(json, "object"),
              AuditEvent.Outcome.valueOf(text(json, "outcome")),
              details));
    } catch (IOException | DateTimeException e) {
      throw new IllegalArgumentException("it is not JSON with a time", e);
    }
  }

  byte[] json() {
    ObjectNode json =
        JSON.createObjectNode()
            .put("version", VERSION)
            .put("event_id", id)
            .put("event_time", time.toString())
            .put("source", source)
            .put("person", event.person())
            .put("action", event.action())
            .put("object", event.object())
            .put("outcome", event.outcome().name());
    ObjectNode details = json.putObject("details");
    event.details().forEach(details::put);
    return (json + "\n").getBytes(StandardCharsets.UTF_8);
  }

  private static String text(JsonNode json, String name) {
    if (!json.path(name).isTextual()) {
      throw new IllegalArgumentException("it has no " + name);
    }

    return json.path(name).asText();
  }

  private static String cut(String text, int most) {
    String note = " [cut from " + text.length() + " characters]";
    String kept = text.length() <= most ? text : text.substring(0, most - note.length()) + note;
    // Half a surrogate pair becomes '?'. Parquet would refuse it, and with it the whole batch.
    return new String(kept.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
  }
}
