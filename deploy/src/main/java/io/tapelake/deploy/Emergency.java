package io.tapelake.deploy;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.events.TapelakeException;
import io.tapelake.tables.Lake;
import io.tapelake.tables.Locations;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a home's tables without asking any server. */
public final class Emergency {
  private Emergency() {}

  /**
   * Tables on a local disk need no settings, so damaged ones do not stand in the way.
   *
   * @param schemaFolder null for the one that the home last used
   */
  public static Locations locations(Home home, @Nullable String schemaFolder) {
    String folder = schemaFolder == null ? lastUsed(home) : absolute(schemaFolder);
    return Locations.in(
        folder, Locations.isLocal(folder) ? Map.of() : home.settings().catalog().properties());
  }

  /** Makes a relative path absolute, and leaves a URI alone. */
  public static String absolute(String location) {
    return location.matches("(?s)[A-Za-z][A-Za-z0-9+.-]*:/.*")
        ? location
        : Path.of(location).toAbsolutePath().normalize().toString();
  }

  /** Only the catalog knows where an outside store is, so it is asked while it can answer. */
  static void remember(Home home, Lake lake) {
    Disk.write(note(home), lake.locations().schemaFolder());
  }

  private static String lastUsed(Home home) {
    if (Files.exists(note(home))) {
      return Disk.read(note(home));
    }

    Path local =
        home.data()
            .resolve(Service.CATALOG.id())
            .resolve(CatalogServer.WAREHOUSE)
            .resolve(Lake.SCHEMA);
    if (!Files.isDirectory(local)) {
      throw new TapelakeException(
          "Cannot find tables in " + home + ": give another --home, or their folder in --store.");
    }

    return local.toString();
  }

  private static Path note(Home home) {
    return home.data().resolve("store.txt");
  }
}
