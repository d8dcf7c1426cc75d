package io.tapelake.queries.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pack that the first release made, and a lake that has its rows. Never make the file again:
 * every release has to verify it.
 */
final class KeptPack implements RowSource {
  final Archive archive = new Archive();
  final Manifest manifest;

  /** The rows of each selection by its name, to change at will. */
  final Map<String, List<JsonNode>> pinned = new HashMap<>();

  final Map<String, List<JsonNode>> today = new HashMap<>();

  private final Map<String, List<JsonNode>> bySql = new HashMap<>();

  KeptPack() {
    try (InputStream zip = KeptPack.class.getResourceAsStream("format-1.zip")) {
      assertThat(archive.unpack(zip.readAllBytes())).isNull();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }

    this.manifest = Manifest.of(Json.parse(archive.get(Manifest.FILE)));
    for (String file : archive.hashes().keySet()) {
      if (file.endsWith(".sql")) {
        String name = file.replace(".sql", "");
        String sql = new String(archive.get(file), StandardCharsets.UTF_8);
        pinned.put(name, new ArrayList<>(Json.parseLines(archive.get(name + ".jsonl"))));
        today.put(name, new ArrayList<>(Json.parseLines(archive.get(name + ".jsonl"))));
        bySql.put(sql, pinned.get(name));
        bySql.put(sql.replaceFirst(" FOR VERSION AS OF \\d+", ""), today.get(name));
      }
    }
  }

  @Override
  public List<JsonNode> rows(String sql) {
    assertThat(bySql).as("the queries of format 1").containsKey(sql);
    return bySql.get(sql);
  }

  Contents contents() {
    return Contents.read(manifest.exhibits().get(0), selection -> pinned.get(selection.name()));
  }
}
