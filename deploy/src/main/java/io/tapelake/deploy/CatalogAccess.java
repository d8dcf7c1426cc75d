package io.tapelake.deploy;

import io.tapelake.access.Engine;
import io.tapelake.access.PolicyFile;
import io.tapelake.audit.AuditEvent;
import io.tapelake.audit.Spool;
import io.tapelake.catalog.CatalogRules;
import io.tapelake.catalog.CatalogRules.Grants;
import io.tapelake.catalog.CatalogRules.Refusal;
import io.tapelake.catalog.CatalogRules.Use;
import io.tapelake.tables.Lake;
import java.util.HashMap;
import java.util.Map;

/** The local catalog's clients, what each may do, and the record of what was refused. */
final class CatalogAccess {
  private CatalogAccess() {}

  static Map<String, String> clients(Settings settings) {
    Map<String, String> secrets = new HashMap<>();
    secrets.put(Engine.TAPELAKE, settings.secret(Key.CLIENT_SECRET));
    secrets.put(Engine.TRINO, settings.secret(Key.TRINO_SECRET));
    if (settings.has(Key.READER_SECRET)) {
      secrets.put(Engine.READER, settings.secret(Key.READER_SECRET));
    }

    return secrets;
  }

  static CatalogRules rules(Home home, Settings settings) {
    Spool spool = new Spool(Audits.folder(home), "catalog");
    PolicyFile policy = settings.policyFile();
    return new CatalogRules(
        settings.values().duration(Key.TOKEN_LIFETIME, "1s"),
        (client, use, schema, name) -> allows(policy.current().engine(client), use, schema, name),
        refusal -> spool.record(event(refusal)));
  }

  private static boolean allows(Engine engine, Use use, String schema, String name) {
    if (!schema.equalsIgnoreCase(Lake.SCHEMA)) {
      // The policy names only our schema's tables, so the rest go with `all`.
      return engine.write().all() || (use == Use.READ && engine.read().all());
    }

    if (name.equals(Grants.SCHEMA_ITSELF)) {
      // Its properties say where every table's location is recorded.
      return engine.name().equals(Engine.TAPELAKE);
    }

    return use == Use.READ ? engine.mayRead(name) : engine.mayWrite(name);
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
