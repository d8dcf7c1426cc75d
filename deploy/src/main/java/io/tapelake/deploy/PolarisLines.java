package io.tapelake.deploy;

import io.tapelake.provisioning.PolarisSettings;
import java.net.URI;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the {@code polaris.*} keys, and what Polaris must know of the catalog's and the store's.
 */
final class PolarisLines {
  private static final String CREDENTIAL = "admin-credential";
  private static final String LOCATION = "location";
  private static final String MANAGEMENT = "management-url";
  private static final String FOLDER = "credentials-folder";
  private static final String ROLE = "role-arn";
  private static final String EXTERNAL_ID = "external-id";
  private static final String INTERNAL_ENDPOINT = "internal-endpoint";
  private static final String STS_ENDPOINT = "sts-endpoint";
  private static final List<String> NAMES =
      List.of(
          CREDENTIAL,
          LOCATION,
          MANAGEMENT,
          FOLDER,
          ROLE,
          EXTERNAL_ID,
          INTERNAL_ENDPOINT,
          STS_ENDPOINT);
  private static final String CATALOG_PATH = "/api/catalog";
  private static final String TOKENS = Key.CATALOG_CLIENT + "oauth2-server-uri";

  private final Values values;
  private final Map<String, String> own;

  PolarisLines(Values values) {
    this.values = values;
    this.own = values.under(Key.POLARIS);
    for (String name : own.keySet()) {
      if (!NAMES.contains(name)) {
        String guess =
            Spelling.nearest(name, NAMES)
                .map(known -> "Did you mean " + Key.POLARIS + known + "? ")
                .orElse("");
        throw values.bad(
            Key.POLARIS + name,
            "there is no such key. " + guess + "The keys are " + String.join(", ", NAMES));
      }
    }

    own.values().removeIf(String::isEmpty);
  }

  /** Where the engines' credentials go. */
  Path credentialsFolder(Home home) {
    try {
      return home.path().resolve(own.getOrDefault(FOLDER, "credentials"));
    } catch (InvalidPathException e) {
      throw values.bad(Key.POLARIS + FOLDER, "it is not a path");
    }
  }

  PolarisSettings read() {
    if (!values.has(Key.OUTSIDE_CATALOG)) {
      throw values.bad(
          Key.OUTSIDE_CATALOG,
          "set it to Polaris's address, such as https://polaris.example.com/api/catalog. `up` provisions the local catalog");
    }

    URI catalog = values.address(Key.OUTSIDE_CATALOG);
    Map<String, String> client = values.under(Key.CATALOG_CLIENT);
    String name = client.getOrDefault("warehouse", "");
    if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
      throw values.bad(
          Key.CATALOG_CLIENT + "warehouse",
          "set it to the catalog's name in Polaris, of up to 64 letters, digits, '_' and '-'");
    }

    String location =
        require(LOCATION, "s3://[^/\\s]+(/[^/\\s]+)*/?", "a place such as s3://bucket/folder");
    return new PolarisSettings(
        management(catalog),
        values.has(TOKENS) ? values.address(TOKENS) : URI.create(catalog + "/v1/oauth/tokens"),
        require(CREDENTIAL, "[^:]+:.+", "an administrator's CLIENT_ID:SECRET"),
        client.getOrDefault("scope", "PRINCIPAL_ROLE:ALL"),
        values.under(Key.CATALOG_CLIENT + "header."),
        name,
        location.replaceFirst("/$", ""),
        storage());
  }

  private URI management(URI catalog) {
    if (own.containsKey(MANAGEMENT)) {
      return values.address(Key.POLARIS + MANAGEMENT);
    }

    if (!catalog.getPath().endsWith(CATALOG_PATH)) {
      throw values.bad(
          Key.POLARIS + MANAGEMENT,
          "it is needed, as " + Key.OUTSIDE_CATALOG + " does not end in " + CATALOG_PATH);
    }

    return URI.create(catalog.toString().replaceFirst("catalog$", "management/v1"));
  }

  private Map<String, Object> storage() {
    Map<String, String> s3 = values.under(Key.S3);
    s3.values().removeIf(String::isEmpty);
    boolean isVended = !"false".equals(s3.get("vended-credentials"));
    Map<String, Object> fields = new TreeMap<>();
    fields.put("stsUnavailable", !isVended);
    fields.compute("region", (field, none) -> s3.get("region"));
    fields.compute("externalId", (field, none) -> own.get(EXTERNAL_ID));
    if (own.containsKey(ROLE)) {
      fields.put("roleArn", require(ROLE, "arn:\\S+", "the ARN of an IAM role"));
    }

    if (s3.containsKey("path-style-access")) {
      fields.put("pathStyleAccess", s3.get("path-style-access").equals("true"));
    }

    Map.of(
            "endpoint", Key.S3 + "endpoint",
            "endpointInternal", Key.POLARIS + INTERNAL_ENDPOINT,
            "stsEndpoint", Key.POLARIS + STS_ENDPOINT)
        .forEach(
            (field, key) -> {
              if (!values.under(key).getOrDefault("", "").isEmpty()) {
                fields.put(field, values.address(key).toString());
              }
            });

    s3.keySet().removeIf(name -> !isVended || !name.startsWith("kms-key"));
    s3.forEach(
        (name, key) -> {
          if (!key.startsWith("arn:")) {
            throw values.bad(
                Key.S3 + name,
                "give the key's ARN, which Polaris puts in the credentials that it vends");
          }
        });
    if (!s3.isEmpty()) {
      fields.put("allowedKmsKeys", s3.values().stream().distinct().sorted().toList());
    }

    return fields;
  }

  // The value is not quoted, as it may be a secret.
  private String require(String name, String pattern, String what) {
    String value = own.getOrDefault(name, "");
    if (!value.matches(pattern)) {
      throw values.bad(Key.POLARIS + name, "set it to " + what);
    }

    return value;
  }
}
