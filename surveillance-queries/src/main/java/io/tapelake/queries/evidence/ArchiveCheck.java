package io.tapelake.queries.evidence;

import io.tapelake.queries.evidence.Check.Result;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether an archive is, byte for byte, one that the lake has recorded, or how it differs.
 */
final class ArchiveCheck {
  static final String PART = "archive";

  private static final int MOST_NAMED = 20;
  private static final int MANIFEST_HEAD = 1024;
  private static final Pattern PACK_ID = Pattern.compile("\"pack_id\"\\s*:\\s*\"([0-9a-f-]{36})\"");

  private ArchiveCheck() {}

  /**
   * Checks the bytes, and unpacks them.
   *
   * @param records gives the records of a pack's id
   */
  static List<Check> run(byte[] zip, Archive archive, Function<String, List<Pack>> records) {
    String sha256 = Archive.sha256(zip);
    String damage = archive.unpack(zip);
    String id = claimedId(archive);
    List<Pack> named = id == null ? List.of() : records.apply(id);

    List<Check> checks = new ArrayList<>();
    if (damage != null) {
      checks.add(different(PART, "It cannot be read " + damage + "."));
    }

    if (named.size() != 1) {
      checks.add(
          different(
              PART,
              named.isEmpty()
                  ? "This lake has no record of it. Its SHA-256 is " + sha256 + "."
                  : "%s has %d records of pack %s, so someone has added to it in SQL."
                      .formatted(PackTable.NAME, named.size(), id)));
      return checks;
    }

    Pack pack = named.get(0);
    if (damage == null) {
      checks.addAll(files(archive, pack));
    }

    if (!sha256.equals(pack.sha256())) {
      checks.add(
          different(
              PART,
              "Its SHA-256 is %s, but pack %s was recorded with %s.%s"
                  .formatted(
                      sha256,
                      id,
                      pack.sha256(),
                      checks.isEmpty()
                          ? " The files are as recorded, so the zip's own bytes have changed."
                          : "")));
    }

    if (checks.isEmpty()) {
      checks.add(
          new Check(
              PART,
              Result.OK,
              "It is pack %s, as %s made it at %s. Its SHA-256 is %s."
                  .formatted(id, pack.createdBy(), pack.createdAt(), sha256)));
    }

    return checks;
  }

  private static List<Check> files(Archive archive, Pack pack) {
    Map<String, String> hashes = archive.hashes();
    Set<String> names = new TreeSet<>(hashes.keySet());
    names.addAll(pack.files().keySet());
    return names.stream()
        .filter(name -> !Objects.equals(hashes.get(name), pack.files().get(name)))
        .limit(MOST_NAMED)
        .map(
            name -> {
              if (!hashes.containsKey(name)) {
                return different(name, "It is missing from the archive.");
              }

              return different(
                  name,
                  pack.files().containsKey(name)
                      ? "It has changed since the pack was recorded."
                      : "It was not in the pack.");
            })
        .toList();
  }

  // Until the hash agrees the manifest is anyone's text, and may be huge, so it is not parsed.
  private static @Nullable String claimedId(Archive archive) {
    if (!archive.has(Manifest.FILE)) {
      return null;
    }

    byte[] manifest = archive.get(Manifest.FILE);
    int length = Math.min(manifest.length, MANIFEST_HEAD);
    Matcher id = PACK_ID.matcher(new String(manifest, 0, length, StandardCharsets.ISO_8859_1));
    return id.find() ? id.group(1) : null;
  }

  private static Check different(String part, String detail) {
    return new Check(part, Result.DIFFERENT, detail);
  }
}
