package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.events.TapelakeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A pack's {@code manifest.json}: all that is needed to select its rows again.
 *
 * @param caseId null in the pack of one alert
 * @param caseSteps how much of the case's history is there
 * @param pins by table. A table that had no commit has none
 * @param channels the days of each channel that carried any of the rows
 * @param caveats sentences on what the pack lacks
 */
record Manifest(
    String packId,
    Instant createdAt,
    String createdBy,
    @Nullable String caseId,
    int caseSteps,
    @Nullable String asOf,
    Map<String, Pin> pins,
    List<Exhibit> exhibits,
    Map<String, List<LocalDate>> channels,
    List<String> caveats,
    Restriction restriction) {
  static final String FILE = "manifest.json";
  private static final int WHOLE = 1;

  /** Format 1 with a {@link Restriction}, and without receipts and completeness. */
  private static final int RESTRICTED = 2;

  static Manifest of(JsonNode json) {
    int format = json.path("format").asInt();
    if (format != WHOLE && format != RESTRICTED) {
      throw new TapelakeException(
          "Cannot read a pack of format " + json.path("format") + ": it needs a later release.");
    }

    Restriction restriction = Restriction.of(json.path("restriction"));
    Map<String, Pin> pins = new TreeMap<>();
    json.path("pins").valueStream().map(Pin::of).forEach(pin -> pins.put(pin.table(), pin));
    Map<String, List<LocalDate>> channels = new TreeMap<>();
    json.path("channels")
        .forEachEntry(
            (channel, days) ->
                channels.put(channel, Json.texts(days).stream().map(LocalDate::parse).toList()));
    return new Manifest(
        Json.text(json, "pack_id"),
        Instant.parse(Json.text(json, "created_at")),
        Json.text(json, "created_by"),
        json.path("case_id").textValue(),
        json.path("case_steps").asInt(),
        json.path("as_of").textValue(),
        pins,
        json.path("exhibits").valueStream().map(Exhibit::of).toList(),
        channels,
        Json.texts(json.path("caveats")),
        restriction);
  }

  Manifest with(
      List<Exhibit> exhibits, Map<String, List<LocalDate>> channels, List<String> caveats) {
    return new Manifest(
        packId,
        createdAt,
        createdBy,
        caseId,
        caseSteps,
        asOf,
        pins,
        exhibits,
        channels,
        caveats,
        restriction);
  }

  int format() {
    return restriction.isNone() ? WHOLE : RESTRICTED;
  }

  /** The name of the hold that keeps the pinned commits. */
  String hold() {
    return hold(packId);
  }

  static String hold(String packId) {
    return "evidence-" + packId;
  }

  JsonNode toJson() {
    ObjectNode json =
        Json.object()
            .put("format", format())
            .put("pack_id", packId)
            .put("created_at", createdAt.toString())
            .put("created_by", createdBy)
            .put("case_id", caseId)
            .put("case_steps", caseSteps)
            .put("as_of", asOf);
    if (!restriction.isNone()) {
      json.set("restriction", restriction.toJson());
    }

    json.set("caveats", Json.of(caveats));
    json.putArray("pins").addAll(pins.values().stream().map(Pin::toJson).toList());
    json.set("channels", Json.of(channels));
    json.putArray("exhibits").addAll(exhibits.stream().map(Exhibit::toJson).toList());
    return json;
  }
}
