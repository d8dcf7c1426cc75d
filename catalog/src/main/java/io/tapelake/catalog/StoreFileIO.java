package io.tapelake.catalog;

import io.tapelake.events.TapelakeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * Iceberg's files on S3 or on a local disk, as each location says. On S3 it adds a KMS key for each
 * table to Iceberg's own {@code S3FileIO}, whose properties it takes.
 *
 * <p>A catalog that vends credentials makes one of these for each load of a table, so it owns
 * nothing and need not be closed: the connections are in {@link S3Clients}.
 */
public final class StoreFileIO implements DelegateFileIO, SupportsStorageCredentials {
  /** The property for the KMS key of all files. With a dot and a table's name, for that table's. */
  public static final String KMS_KEY = "tapelake.kms-key";

  private static final long serialVersionUID = 1;
  // Trino and some catalogs add a random suffix to a table's folder.
  private static final Pattern TABLE_FILE =
      Pattern.compile(".*/([^/]+?)(?:-[0-9a-f]{32})?/(?:data|metadata)/.*");

  private final LocalFileIO local = new LocalFileIO();
  private Map<String, String> properties = Map.of();
  private List<StorageCredential> credentials = List.of();

  public StoreFileIO() {}

  /** Closes every connection to S3 that these classes have made. A later use connects again. */
  public static void disconnectAll() {
    S3Clients.closeAll();
  }

  static boolean isOnS3(String location) {
    return location.startsWith("s3://") || location.startsWith("s3a://");
  }

  @Override
  public void initialize(Map<String, String> newProperties) {
    this.properties = Map.copyOf(newProperties);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public void setCredentials(List<StorageCredential> vended) {
    this.credentials = List.copyOf(vended);
  }

  @Override
  public List<StorageCredential> credentials() {
    return credentials;
  }

  @Override
  public InputFile newInputFile(String location) {
    return isLocal(location) ? local.newInputFile(location) : s3(location).newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return isLocal(location)
        ? local.newInputFile(location)
        : s3(location).newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return isLocal(location)
        ? local.newOutputFile(location)
        : s3(location, encryption(location)).newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    if (isLocal(location)) {
      local.deleteFile(location);
    } else {
      s3(location).deleteFile(location);
    }
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    Map<DelegateFileIO, List<String>> byClient = new HashMap<>();
    for (String location : locations) {
      if (isLocal(location)) {
        local.deleteFile(location);
      } else {
        byClient.computeIfAbsent(s3(location), unused -> new ArrayList<>()).add(location);
      }
    }

    byClient.forEach(DelegateFileIO::deleteFiles);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return isLocal(prefix) ? local.listPrefix(prefix) : s3(prefix).listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    if (isLocal(prefix)) {
      local.deletePrefix(prefix);
    } else {
      s3(prefix).deletePrefix(prefix);
    }
  }

  private static boolean isLocal(String location) {
    return location.startsWith("file:") || location.startsWith("/");
  }

  private Map<String, String> encryption(String location) {
    Matcher file = TABLE_FILE.matcher(location);
    String key = properties.get(KMS_KEY);
    if (file.matches()) {
      key = properties.getOrDefault(KMS_KEY + "." + file.group(1), key);
    }

    return key == null
        ? Map.of()
        : Map.of(
            S3FileIOProperties.SSE_TYPE,
            S3FileIOProperties.SSE_TYPE_KMS,
            S3FileIOProperties.SSE_KEY,
            key);
  }

  private DelegateFileIO s3(String location) {
    return s3(location, Map.of());
  }

  // The credentials go in as properties, since S3FileIO's bulk delete overlooks those of a prefix.
  private DelegateFileIO s3(String location, Map<String, String> more) {
    if (!isOnS3(location)) {
      throw new TapelakeException(
          "Cannot use %s: only S3 and local files are built in. Set catalog.client.io-impl."
              .formatted(location));
    }

    Optional<StorageCredential> vended =
        credentials.stream()
            .filter(credential -> location.startsWith(credential.prefix()))
            .max(Comparator.comparingInt(credential -> credential.prefix().length()));
    Map<String, String> all = new HashMap<>(properties);
    vended.ifPresent(credential -> all.putAll(credential.config()));
    all.putAll(more);
    return S3Clients.of(vended.map(StorageCredential::prefix).orElse(""), all);
  }
}
