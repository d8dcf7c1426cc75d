package io.tapelake.deploy;

import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.AuditTable;
import io.tapelake.audit.Spool;
import io.tapelake.catalog.CatalogRules;
import io.tapelake.catalog.CatalogRules.Grants;
import io.tapelake.catalog.CatalogRules.Refusal;
import io.tapelake.catalog.CatalogRules.Use;
import io.tapelake.tables.Lake;
import java.util.Map;

/** The local catalog's clients, what each may do, and the record of what was refused. */
final class CatalogAccess {
  static final String READER = "reader";

  private CatalogAccess() {}

  static Map<String, String> clients(Settings settings) {
    return Map.of(
        Settings.CATALOG_CLIENT,
        settings.secret(Key.CLIENT_SECRET),
        Settings.CATALOG_CLIENT_TRINO,
        settings.secret(Key.TRINO_SECRET),
        READER,
        settings.secret(Key.READER_SECRET));
  }

  static CatalogRules rules(Home home, Settings settings) {
    Spool spool = new Spool(Audits.folder(home), "catalog");
    return new CatalogRules(
        settings.values().duration(Key.TOKEN_LIFETIME, "1s"),
        CatalogAccess::allows,
        refusal -> spool.record(event(refusal)));
  }

  private static boolean allows(String client, Use use, String schema, String name) {
    if (use == Use.READ || client.equals(Settings.CATALOG_CLIENT)) {
      return true;
    }

    boolean isReserved =
        schema.equalsIgnoreCase(Lake.SCHEMA)
            && (name.equalsIgnoreCase(AuditTable.NAME) || name.equals(Grants.SCHEMA_ITSELF));
    return !isReserved && !client.equals(READER);
  }

  private static AuditEvent event(Refusal refusal) {
    Use use = refusal.use();
    String action = use == null ? "SIGN_IN" : use == Use.READ ? "READ" : "CHANGE";
    String prefix = Lake.SCHEMA + ".";
    String object = refusal.object();
    AuditEvent event =
        new AuditEvent(
            refusal.client(),
            action,
            object.startsWith(prefix) ? object.substring(prefix.length()) : object,
            AuditEvent.Outcome.REFUSED,
            Map.of(
                "reason", refusal.cause(),
                "address", refusal.address(),
                "request", refusal.request()));
    return refusal.omitted() == 0 ? event : event.with("omitted", "" + refusal.omitted());
  }
}
