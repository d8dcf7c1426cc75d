package io.tapelake.compaction;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tapelake.compaction.StoragePrices.Tier;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Locations;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.LocationUtil;

/** What the schema's tables take in the store, and what that costs. It only reads. */
public final class Storage {
  /** Why a file is there. The first that applies counts. */
  public enum Use {
    /** A data or delete file of the current snapshot. */
    LIVE,
    /** One of a snapshot that has a tag or a branch. */
    TAGGED,
    /** One of any other snapshot. */
    RECENT,
    /** Anything in the table's metadata folder. */
    METADATA,
    /** Anything else: a file that is yet to be committed, or an orphan. */
    UNNAMED
  }

  /** The files of one table in one tier. {@code bytes} has every use. */
  public record Usage(
      String table, Tier tier, long files, Map<Use, Long> bytes, BigDecimal monthlyDollars) {
    public long totalBytes() {
      return bytes.values().stream().mapToLong(Long::longValue).sum();
    }
  }

  private final Lake lake;
  private final StoragePrices prices;

  public Storage(Lake lake, StoragePrices prices) {
    this.lake = lake;
    this.prices = prices;
  }

  /** By table and tier, where a file's tier is the one that {@link #lifecycleRules} would give. */
  public List<Usage> usage(Instant now) {
    List<Usage> usage = new ArrayList<>();
    for (String name : OwnTables.names(lake)) {
      try {
        usage.addAll(usage(name, now));
      } catch (NotFoundException e) {
        // An expiry has crossed the walk.
        usage.addAll(usage(name, now));
      }
    }

    return usage;
  }

  /** As JSON for S3's {@code PutBucketLifecycleConfiguration}. They never delete anything. */
  public String lifecycleRules() {
    Map<String, String> prefixes = new TreeMap<>();
    for (String name : OwnTables.names(lake)) {
      prefixes.putIfAbsent(key(name, OwnTables.load(lake, name).location()) + "/data/", name);
    }

    ArrayNode rules = JsonUtil.mapper().createArrayNode();
    prefixes.forEach(
        (prefix, name) -> {
          ObjectNode rule =
              rules.addObject().put("ID", "tapelake-" + name).put("Status", "Enabled");
          rule.putObject("Filter").put("Prefix", prefix);
          ArrayNode moves = rule.putArray("Transitions");
          moves
              .addObject()
              .put("Days", prices.warmAfterDays())
              .put("StorageClass", Tier.WARM.storageClass());
          moves
              .addObject()
              .put("Days", prices.coldAfterDays())
              .put("StorageClass", Tier.COLD.storageClass());
        });
    // A rule a line.
    StringJoiner text = new StringJoiner(",\n  ", "{\"Rules\": [\n  ", "\n]}");
    rules.forEach(rule -> text.add(rule.toString()));
    return text.toString();
  }

  /** A local table has no bucket, and gets the key that it would have at the top of one. */
  static String key(String name, String location) {
    return Locations.isLocal(location)
        ? Lake.SCHEMA + "/" + name
        : LocationUtil.stripTrailingSlash(location).replaceFirst("^[^/]*//[^/]*/?", "");
  }

  private List<Usage> usage(String name, Instant now) {
    Table table = OwnTables.load(lake, name);
    Map<Use, FileNames> uses = uses(table);
    Map<Tier, Long> files = new EnumMap<>(Tier.class);
    Map<Tier, Map<Use, Long>> bytes = new EnumMap<>(Tier.class);
    for (FileInfo file : Orphans.list(name, table)) {
      Duration age = Duration.between(Instant.ofEpochMilli(file.createdAtMillis()), now);
      Tier tier =
          SnapshotFiles.isIn(table.location() + "/data", file.location())
              ? prices.ofDataFile(file.size(), age)
              : Tier.HOT;
      files.merge(tier, 1L, Long::sum);
      bytes
          .computeIfAbsent(tier, unused -> new EnumMap<>(Use.class))
          .merge(use(table, uses, file.location()), file.size(), Long::sum);
    }

    List<Usage> usage = new ArrayList<>();
    bytes.forEach(
        (tier, byUse) -> {
          Arrays.stream(Use.values()).forEach(use -> byUse.putIfAbsent(use, 0L));
          long total = byUse.values().stream().mapToLong(Long::longValue).sum();
          usage.add(
              new Usage(
                  name, tier, files.getOrDefault(tier, 0L), byUse, prices.monthly(tier, total)));
        });
    return usage;
  }

  private static Use use(Table table, Map<Use, FileNames> uses, String location) {
    for (Map.Entry<Use, FileNames> use : uses.entrySet()) {
      if (use.getValue().has(location)) {
        return use.getKey();
      }
    }

    return SnapshotFiles.isIn(table.location() + "/metadata", location)
        ? Use.METADATA
        : Use.UNNAMED;
  }

  private static Map<Use, FileNames> uses(Table table) {
    Set<Long> tagged =
        table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
    Snapshot current = table.currentSnapshot();
    Map<Use, List<Snapshot>> snapshots = new EnumMap<>(Use.class);
    for (Snapshot snapshot : table.snapshots()) {
      Use past = tagged.contains(snapshot.snapshotId()) ? Use.TAGGED : Use.RECENT;
      snapshots
          .computeIfAbsent(snapshot.equals(current) ? Use.LIVE : past, unused -> new ArrayList<>())
          .add(snapshot);
    }

    Map<Use, FileNames> uses = new EnumMap<>(Use.class);
    Set<String> read = new HashSet<>();
    snapshots.forEach(
        (use, some) -> {
          Map<String, ManifestFile> manifests = SnapshotFiles.manifests(table, some);
          manifests.keySet().removeIf(path -> !read.add(path));
          FileNames names = new FileNames();
          SnapshotFiles.forEach(table, manifests.values(), file -> names.add(file.location()));
          uses.put(use, names);
        });
    return uses;
  }
}
