package io.tapelake.catalog;

import io.tapelake.events.TapelakeException;
import java.io.Serializable;
import java.net.URI;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.auth.OAuth2Properties;

/**
 * How to reach an Iceberg REST catalog.
 *
 * @param properties Iceberg's own client properties, such as {@code uri} and {@code credential}
 */
public record CatalogSettings(Map<String, String> properties) implements Serializable {
  // Any key can be passed through, so the harmless ones are listed rather than the secret ones.
  private static final Set<String> PRINTABLE =
      Set.of(CatalogProperties.WAREHOUSE_LOCATION, CatalogProperties.FILE_IO_IMPL, "scope");

  public CatalogSettings {
    if (!properties.containsKey(CatalogProperties.URI)) {
      throw new TapelakeException("Cannot use a catalog without the property uri");
    }

    properties = Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  /** The settings of one client of the {@link CatalogServer} at an address. */
  public static CatalogSettings ofEmbeddedServer(URI uri, String clientId, String secret) {
    return new CatalogSettings(
        Map.of(
            CatalogProperties.URI,
            uri.toString(),
            CatalogProperties.FILE_IO_IMPL,
            LocalFileIO.class.getName(),
            "rest.auth.type",
            "oauth2",
            OAuth2Properties.CREDENTIAL,
            clientId + ":" + secret,
            OAuth2Properties.OAUTH2_SERVER_URI,
            uri + CatalogHandler.TOKEN_PATH,
            "rest-metrics-reporting-enabled",
            "false"));
  }

  /** Signs in and reads the catalog's configuration. The caller closes the result. */
  public RESTCatalog connect() {
    return connect((table, metadata) -> {});
  }

  /** The same, for a caller that wants to hear of the connection's commits. */
  public RESTCatalog connect(CommitListener listener) {
    RESTCatalog catalog = new RESTCatalog(config -> CatalogClient.of(config, listener));
    try {
      catalog.initialize("lake", properties);
    } catch (RuntimeException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }

      throw new TapelakeException(
          "Cannot connect to the catalog at " + address() + ": " + cause.getMessage(), e);
    }

    return catalog;
  }

  @Override
  public String toString() {
    Map<String, String> shown = new TreeMap<>(properties);
    shown.replaceAll((key, value) -> PRINTABLE.contains(key) ? value : "***");
    shown.put(CatalogProperties.URI, address());
    return "CatalogSettings" + shown;
  }

  /** The URI without a user, password or query. */
  private String address() {
    return String.valueOf(properties.get(CatalogProperties.URI))
        .replaceFirst("//[^/]*@", "//")
        .replaceFirst("\\?.*", "");
  }
}
