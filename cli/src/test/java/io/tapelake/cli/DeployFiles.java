package io.tapelake.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Reads the files under {@code deploy}. */
final class DeployFiles {
  static final Path FOLDER = SharedData.checkout().resolve("deploy");

  private DeployFiles() {}

  static String text(String file) {
    try {
      return Files.readString(FOLDER.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With aliases and lists expanded, which Jackson's own reader of YAML does not do. */
  static List<JsonNode> documents(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setAllowDuplicateKeys(false);
    options.setMaxAliasesForCollections(200);
    List<JsonNode> documents = new ArrayList<>();
    for (Object loaded : new Yaml(options).loadAll(text)) {
      JsonNode document = new ObjectMapper().valueToTree(loaded);
      (document.has("items") ? document.get("items") : List.of(document)).forEach(documents::add);
    }

    return documents;
  }

  static JsonNode compose() {
    return documents(text("compose/compose.yaml")).get(0);
  }

  static List<JsonNode> manifests() {
    return texts(documents(text("kubernetes/kustomization.yaml")).get(0).get("resources")).stream()
        .flatMap(file -> documents(text("kubernetes/" + file)).stream())
        .toList();
  }

  static List<JsonNode> containers() {
    List<JsonNode> containers = new ArrayList<>();
    manifests()
        .forEach(one -> one.findValues("containers").forEach(all -> all.forEach(containers::add)));
    return containers;
  }

  static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).toList();
  }

  static List<String> all(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
