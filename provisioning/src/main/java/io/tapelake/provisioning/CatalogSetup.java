package io.tapelake.provisioning;

import static io.tapelake.provisioning.Management.JSON;
import static io.tapelake.provisioning.Management.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Creates the catalog, or brings its storage settings up to date. */
final class CatalogSetup {
  private static final String BASE = "default-base-location";
  private static final String STORAGE = "storageConfigInfo";

  private CatalogSetup() {}

  static void run(Steps steps, PolarisSettings settings) {
    steps
        .api()
        .sendIfFound("GET", path("catalogs", settings.catalog()), null)
        .ifPresentOrElse(
            catalog -> update(steps, settings, catalog), () -> create(steps, settings));
  }

  private static void create(Steps steps, PolarisSettings settings) {
    Map<String, Object> storage = new TreeMap<>(settings.storage());
    storage.put("storageType", "S3");
    storage.put("allowedLocations", List.of(settings.location()));
    Map<String, Object> catalog =
        Map.of(
            "type",
            "INTERNAL",
            "name",
            settings.catalog(),
            "properties",
            Map.of(BASE, settings.location()),
            STORAGE,
            storage);
    Change change = Change.create("catalog " + settings.catalog(), settings.location());
    steps.take(change, "POST", path("catalogs"), Map.of("catalog", catalog));
  }

  private static void update(Steps steps, PolarisSettings settings, JsonNode catalog) {
    String object = "catalog " + settings.catalog();
    String location = catalog.path("properties").path(BASE).asText().replaceFirst("/$", "");
    if (!location.equals(settings.location())
        || !(catalog.path(STORAGE) instanceof ObjectNode storage)) {
      String cause = "it keeps its tables in '%s', and polaris.location is '%s'";
      throw steps.api().failure("use " + object, cause.formatted(location, settings.location()));
    }

    Map<String, Object> before = new TreeMap<>();
    Map<String, Object> after = new TreeMap<>();
    for (Map.Entry<String, Object> field : settings.storage().entrySet()) {
      Object had = had(storage, field.getKey(), field.getValue());
      Object wanted = field.getValue();
      if (had instanceof Set<?> keys && wanted instanceof Collection<?> more) {
        // A key that was replaced is still needed for the files that it encrypted.
        Set<Object> all = new TreeSet<>(keys);
        all.addAll(more);
        wanted = all;
      }

      if (!wanted.equals(had)) {
        before.put(field.getKey(), had);
        after.put(field.getKey(), wanted);
        storage.set(field.getKey(), JSON.valueToTree(wanted));
      }
    }

    if (!after.isEmpty()) {
      steps.take(
          new Change(Change.Action.UPDATE, object, title(before), title(after)),
          "PUT",
          path("catalogs", settings.catalog()),
          Map.of("currentEntityVersion", catalog.path("entityVersion"), STORAGE, storage));
    }
  }

  private static Object had(ObjectNode storage, String field, Object like) {
    if (like instanceof Collection) {
      // Later versions of Polaris give the keys under the second name.
      Set<String> keys = new TreeSet<>();
      storage.path(field).forEach(key -> keys.add(key.asText()));
      storage.path("encryptionKeys").forEach(key -> keys.add(key.asText()));
      return keys;
    }

    return like instanceof Boolean
        ? storage.path(field).asBoolean()
        : storage.path(field).asText("");
  }

  private static String title(Map<String, Object> fields) {
    ObjectNode shown = JSON.valueToTree(fields);
    if (shown.has("externalId")) {
      shown.put("externalId", "***");
    }

    return shown.toString();
  }
}
