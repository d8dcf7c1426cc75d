package io.tapelake.deploy;

import io.tapelake.catalog.CatalogServer;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** The catalog's process. */
final class CatalogMain {
  private CatalogMain() {}

  public static void main(String[] args) {
    ServerMain.run(args, CatalogMain::serve);
  }

  private static void serve(Home home, Settings settings) {
    CatalogServer server =
        CatalogServer.start(
            home.data().resolve(Service.CATALOG.id()),
            settings.port(Key.CATALOG_PORT),
            Map.of(
                Settings.CATALOG_CLIENT, settings.secret(Key.CLIENT_SECRET),
                Settings.CATALOG_CLIENT_TRINO, settings.secret(Key.TRINO_SECRET)));
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    LoggerFactory.getLogger(CatalogMain.class).info("Serving the catalog at {}", server.uri());
  }
}
