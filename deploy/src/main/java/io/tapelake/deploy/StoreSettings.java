package io.tapelake.deploy;

import io.tapelake.catalog.StoreFileIO;
import io.tapelake.tables.Lake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Reads {@code catalog.warehouse} and the {@code s3.*} keys, for each program that needs them. */
final class StoreSettings {
  private static final String ENDPOINT = "endpoint";
  private static final String REGION = "region";
  private static final String PATH_STYLE = "path-style-access";
  private static final String ACCESS_KEY = "access-key-id";
  private static final String SECRET_KEY = "secret-access-key";
  private static final String KMS_KEY = "kms-key";
  private static final String VENDED = "vended-credentials";
  private static final String TABLE_KMS_KEY = KMS_KEY + ".";
  private static final List<String> NAMES =
      List.of(ENDPOINT, REGION, PATH_STYLE, ACCESS_KEY, SECRET_KEY, KMS_KEY, VENDED);

  private final Values values;
  private final Map<String, String> s3;

  StoreSettings(Values values) {
    this.values = values;
    this.s3 = values.under(Key.S3);
    s3.keySet().forEach(this::checkName);
    s3.values().removeIf(String::isEmpty);
    if (s3.containsKey(ENDPOINT)) {
      s3.put(ENDPOINT, values.address(Key.S3 + ENDPOINT).toString());
      // Other stores seldom have regions, and the client would go and ask AWS for one.
      s3.putIfAbsent(REGION, "us-east-1");
    }

    require(REGION, "[a-z0-9-]{1,64}", "it is not a region such as eu-west-2");
    require(PATH_STYLE, "true|false", "write true or false");
    require(VENDED, "true|false", "write true or false");
    s3.keySet().stream()
        .filter(name -> name.startsWith(KMS_KEY))
        .forEach(name -> require(name, "[!-~]{1,2048}", "it is not the id, alias or ARN of a key"));
    if (s3.containsKey(ACCESS_KEY) != s3.containsKey(SECRET_KEY)) {
      throw values.bad(
          Key.S3 + (s3.containsKey(ACCESS_KEY) ? ACCESS_KEY : SECRET_KEY),
          "s3.access-key-id and s3.secret-access-key go together");
    }

    checkWarehouse();
  }

  /** Throws if a key is unknown or a value is bad. */
  static void check(Values values) {
    StoreSettings unused = new StoreSettings(values);
  }

  /** What the local catalog needs to keep its tables on S3. */
  Map<String, String> server() {
    Map<String, String> properties = files();
    warehouse().ifPresent(place -> properties.put("warehouse", place));
    return properties;
  }

  /** Where the local catalog puts new tables, unless that is in the home. */
  private Optional<String> warehouse() {
    return Optional.of(values.text(Key.WAREHOUSE))
        .filter(text -> !text.isEmpty())
        .map(text -> text.replaceFirst("/$", ""));
  }

  /** Properties of a {@link StoreFileIO}. */
  private Map<String, String> files() {
    Map<String, String> properties = new HashMap<>();
    s3.forEach(
        (name, value) -> {
          if (name.startsWith(KMS_KEY)) {
            properties.put(StoreFileIO.KMS_KEY + name.substring(KMS_KEY.length()), value);
          } else if (!name.equals(VENDED)) {
            properties.put(name.equals(REGION) ? "client.region" : Key.S3 + name, value);
          }
        });
    return properties;
  }

  /** Properties of Iceberg's REST client. */
  Map<String, String> client() {
    Map<String, String> properties = files();
    if (mayBeOnS3()) {
      properties.put("io-impl", StoreFileIO.class.getName());
    }

    if (isVended()) {
      properties.put("header.X-Iceberg-Access-Delegation", "vended-credentials");
    }

    return properties;
  }

  /** Properties of Trino's Iceberg connector. */
  Map<String, String> trino() {
    Map<String, String> config = new HashMap<>();
    if (s3.isEmpty() && warehouse().isEmpty()) {
      return config;
    }

    config.put("fs.s3.enabled", "true");
    Map.of(
            ENDPOINT, "s3.endpoint",
            REGION, "s3.region",
            PATH_STYLE, "s3.path-style-access",
            ACCESS_KEY, "s3.aws-access-key",
            SECRET_KEY, "s3.aws-secret-key",
            KMS_KEY, "s3.sse.kms-key-id")
        .forEach(
            (name, key) -> {
              if (s3.containsKey(name)) {
                config.put(key, s3.get(name));
              }
            });
    if (s3.containsKey(KMS_KEY)) {
      config.put("s3.sse.type", "KMS");
    }

    if (isVended()) {
      config.put("iceberg.rest-catalog.vended-credentials-enabled", "true");
    }

    return config;
  }

  /** A warning for each KMS key of a table that the lake lacks, which is likely a misspelling. */
  List<String> unusedKeys(Lake lake) {
    Set<String> named = new TreeSet<>(values.under(Key.S3 + TABLE_KMS_KEY).keySet());
    named.removeIf(table -> lake.catalog().tableExists(Lake.identifier(table)));
    return named.stream()
        .map(table -> "There is no table " + table + ", so s3.kms-key." + table + " is not used.")
        .toList();
  }

  private boolean isOutside() {
    return values.has(Key.OUTSIDE_CATALOG);
  }

  private boolean mayBeOnS3() {
    return isOutside() || warehouse().isPresent() || !s3.isEmpty();
  }

  private boolean isVended() {
    return isOutside() && !"false".equals(s3.get(VENDED));
  }

  private void checkName(String name) {
    if (NAMES.contains(name) || name.matches("kms-key\\.[a-z0-9_]{1,255}")) {
      return;
    }

    List<String> known = new ArrayList<>(NAMES);
    if (name.contains(".")) {
      known.add(
          TABLE_KMS_KEY
              + name.substring(name.lastIndexOf('.') + 1)
                  .toLowerCase(Locale.ROOT)
                  .replace('-', '_'));
    }

    String advice =
        Spelling.nearest(name, known)
            .or(() -> NAMES.stream().filter(one -> one.startsWith(name)).findFirst())
            .map(one -> "Did you mean s3." + one + "? ")
            .orElse("");
    throw values.bad(
        Key.S3 + name,
        "there is no such key. " + advice + "Iceberg's own S3 keys go under catalog.client");
  }

  private void require(String name, String pattern, String otherwise) {
    String value = s3.get(name);
    if (value != null && !value.matches(pattern)) {
      throw values.bad(Key.S3 + name, otherwise);
    }
  }

  private void checkWarehouse() {
    String warehouse = warehouse().orElse(null);
    if (warehouse == null) {
      return;
    }

    if (isOutside()) {
      throw values.bad(
          Key.WAREHOUSE,
          "it is for the local catalog. An outside one has catalog.client.warehouse");
    }

    if (!warehouse.matches("s3://[a-z0-9][a-z0-9.-]{1,61}[a-z0-9](/[^/?#\\s]+)*")) {
      throw values.bad(Key.WAREHOUSE, "it is not a place such as s3://bucket/folder");
    }
  }
}
