package io.tapelake.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapelake.events.TapelakeException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The ETags of tables. The JDBC catalog can only load a table by parsing every snapshot, so this
 * reads the table's row in its database instead.
 */
final class TableTags implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TableTags.class);

  private final Connection database;

  TableTags(String url) {
    try {
      this.database = DriverManager.getConnection(url);
    } catch (SQLException e) {
      throw new TapelakeException("Cannot open the catalog at " + url + ": " + e.getMessage(), e);
    }
  }

  static boolean isLoad(Request request) {
    return request.matches(Endpoint.V1_LOAD_TABLE);
  }

  /** Whether the reply is the table, and so has its tag. */
  static boolean isTagged(Request request) {
    return isLoad(request) || request.matches(Endpoint.V1_UPDATE_TABLE);
  }

  static String of(Request request, String metadataLocation) {
    String version = request.parameter("snapshots", "all") + " " + metadataLocation;
    return "\"" + UUID.nameUUIDFromBytes(version.getBytes(UTF_8)) + "\"";
  }

  /** Whether loading the table would give what it gave with this tag. */
  boolean isCurrent(Request load, String tag) {
    String location = location(load.identifier());
    return location != null && of(load, location).equals(tag);
  }

  /** The table's metadata file. Null if it is lost or cannot be told: a load then says why. */
  synchronized @Nullable String location(TableIdentifier table) {
    try (PreparedStatement query =
        database.prepareStatement(
            "SELECT metadata_location FROM iceberg_tables"
                + " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?")) {
      query.setString(1, CatalogServer.NAME);
      query.setString(2, String.join(".", table.namespace().levels()));
      query.setString(3, table.name());
      try (ResultSet row = query.executeQuery()) {
        String location = row.next() ? row.getString(1) : null;
        boolean exists =
            location != null && (StoreFileIO.isOnS3(location) || new LocalFile(location).exists());
        return exists ? location : null;
      }
    } catch (SQLException e) {
      LOG.warn("Cannot tell whether {} has changed, so it is loaded: {}", table, e.toString());
      return null;
    }
  }

  @Override
  public synchronized void close() {
    try {
      database.close();
    } catch (SQLException e) {
      LOG.warn("Cannot close the catalog's database: {}", e.toString());
    }
  }
}
