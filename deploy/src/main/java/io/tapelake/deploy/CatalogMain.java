package io.tapelake.deploy;

import io.tapelake.catalog.CatalogServer;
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
            CatalogAccess.clients(settings),
            CatalogAccess.rules(home, settings),
            new StoreSettings(settings.values()).server());
    Audits.follow(home, settings);
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    LoggerFactory.getLogger(CatalogMain.class).info("Serving the catalog at {}", server.uri());
  }
}
