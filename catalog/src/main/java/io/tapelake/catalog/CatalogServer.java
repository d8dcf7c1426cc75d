package io.tapelake.catalog;

import com.sun.net.httpserver.HttpServer;
import io.tapelake.events.TapelakeException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTUtil;

/**
 * An Iceberg REST catalog on loopback, with its state in SQLite and its tables in a local folder or
 * on S3.
 *
 * <p>A commit is on the disk before it is acknowledged. Clients sign in with OAuth2 client
 * credentials, and are held to the {@link CatalogRules}. A request may hold up to 16 MiB.
 */
public final class CatalogServer implements Closeable {
  /** The folder, within the server's own, that has a folder for each schema. */
  public static final String WAREHOUSE = "warehouse";

  static final String NAME = "lake";

  private static final int THREADS = 16;

  static {
    // Headers and body are separate writes, so Nagle's algorithm would add 40 ms to each response.
    // The JDK reads this once, when its first HTTP server is made.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final JdbcCatalog catalog;
  private final TableTags tags;
  private final HttpServer server;
  private final Map<String, String> secretsByClientId;
  private final ExecutorService threads = Executors.newFixedThreadPool(THREADS);

  private CatalogServer(
      JdbcCatalog catalog,
      TableTags tags,
      HttpServer server,
      Map<String, String> secretsByClientId) {
    this.catalog = catalog;
    this.tags = tags;
    this.server = server;
    this.secretsByClientId = Map.copyOf(secretsByClientId);
  }

  /** Starts a server whose clients may do everything. */
  public static CatalogServer start(Path folder, int port, Map<String, String> secretsByClientId) {
    return start(folder, port, secretsByClientId, CatalogRules.OPEN);
  }

  /**
   * Starts serving.
   *
   * @param folder holds {@code catalog.db} and {@code warehouse}; made if it is missing
   * @param port 0 for any free port
   */
  public static CatalogServer start(
      Path folder, int port, Map<String, String> secretsByClientId, CatalogRules rules) {
    return start(folder, port, secretsByClientId, rules, Map.of());
  }

  /**
   * The same, with the tables where the caller says.
   *
   * @param store the property {@code warehouse}, if not the usual one, and those of a {@link
   *     StoreFileIO}
   */
  public static CatalogServer start(
      Path folder,
      int port,
      Map<String, String> secretsByClientId,
      CatalogRules rules,
      Map<String, String> store) {
    secretsByClientId.forEach(CatalogServer::checkClient);
    JdbcCatalog catalog = openCatalog(folder.toAbsolutePath(), store);
    TableTags tags = new TableTags(databaseUrl(folder.toAbsolutePath()));
    HttpServer server;
    try {
      server =
          HttpServer.create(
              new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
    } catch (IOException e) {
      tags.close();
      catalog.close();
      throw new TapelakeException(
          "Cannot start the catalog on port " + port + ": " + e.getMessage(), e);
    }

    CatalogServer started = new CatalogServer(catalog, tags, server, secretsByClientId);
    Tokens tokens =
        new Tokens(started.secretsByClientId, InstantSource.system(), rules.tokenLifetime());
    server.createContext(
        "/",
        new CatalogHandler(
            tokens,
            new Routes(catalog, new BusyTables(catalog, tags)),
            tags,
            new Guard(catalog, rules)));
    server.setExecutor(started.threads);
    server.start();
    return started;
  }

  public URI uri() {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
  }

  /** The settings with which one of the server's clients connects. */
  public CatalogSettings settings(String clientId) {
    String secret = secretsByClientId.get(clientId);
    if (secret == null) {
      throw new IllegalArgumentException("Cannot find the catalog client " + clientId);
    }

    return CatalogSettings.ofEmbeddedServer(uri(), clientId, secret);
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdown();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      tags.close();
      catalog.close();
    }
  }

  private static void checkClient(String id, String secret) {
    if (id.isEmpty() || id.contains(":") || secret.isEmpty()) {
      throw new TapelakeException(
          "Cannot accept the catalog client '%s': it needs a secret, and an id with no colon"
              .formatted(id));
    }
  }

  private static String databaseUrl(Path folder) {
    return "jdbc:sqlite:" + folder.resolve("catalog.db").toUri();
  }

  private static JdbcCatalog openCatalog(Path folder, Map<String, String> store) {
    JdbcCatalog catalog = new JdbcCatalog();
    try {
      Files.createDirectories(folder);
      Map<String, String> usual =
          Map.of(
              CatalogProperties.URI,
              databaseUrl(folder),
              CatalogProperties.WAREHOUSE_LOCATION,
              LocalFile.locationOf(folder.resolve(WAREHOUSE)),
              CatalogProperties.FILE_IO_IMPL,
              (store.isEmpty() ? LocalFileIO.class : StoreFileIO.class).getName(),
              "jdbc.schema-version",
              "V1",
              "jdbc.strict-mode",
              "true",
              "jdbc.journal_mode",
              "WAL",
              "jdbc.synchronous",
              "FULL",
              "jdbc.busy_timeout",
              "30000");
      catalog.initialize(NAME, RESTUtil.merge(usual, store));
    } catch (IOException | RuntimeException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new TapelakeException("Cannot open the catalog in " + folder + ": " + cause, e);
    }

    return catalog;
  }
}
