package io.tapelake.provisioning;

import static io.tapelake.provisioning.Management.path;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Engine;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Makes Polaris agree with the settings and the policy. Each step is decided from what Polaris has,
 * so a run may be repeated, or stopped anywhere and run again.
 */
public final class Provisioner {
  public enum Mode {
    APPLY,
    DRY_RUN
  }

  private final PolarisSettings settings;
  private final Credentials credentials;
  private final Steps steps;
  private final Consumer<String> warnings;

  /** The listener hears of each change once it is made. */
  public Provisioner(
      PolarisSettings settings,
      Credentials credentials,
      Mode mode,
      Consumer<Change> listener,
      Consumer<String> warnings) {
    this.settings = settings;
    this.credentials = credentials;
    this.steps = new Steps(new Management(settings), mode, listener);
    this.warnings = warnings;
  }

  /**
   * Takes every step that is still to take.
   *
   * @param tables is asked once the engines can sign in. Unless this is a dry run, it first creates
   *     those that are missing, since Polaris takes a grant only on what exists
   */
  public void run(Collection<Engine> engines, String schema, Supplier<Contents> tables) {
    String catalog = settings.catalog();
    CatalogSetup.run(steps, settings);
    List<String> names = engines.stream().map(one -> EngineSetup.nameOf(catalog, one)).toList();
    deleteOthers("principal", path("principals"), "principals", names);
    deleteOthers("principal role", path("principal-roles"), "roles", names);
    deleteOthers("catalog role", path("catalogs", catalog, "catalog-roles"), "roles", names);

    List<EngineSetup> setups =
        engines.stream().map(engine -> new EngineSetup(steps, catalog, schema, engine)).toList();
    for (EngineSetup setup : setups) {
      setup.makeRoles();
      setup.makePrincipal(credentials, warnings);
    }

    try {
      Contents contents = tables.get();
      setups.forEach(setup -> setup.grantOn(contents, warnings));
    } finally {
      // Last, so that narrowing a grant stops no engine, but even if the store is away.
      setups.forEach(EngineSetup::revokeOthers);
    }
  }

  /** Removes what was made for engines that have left the policy. */
  private void deleteOthers(String kind, String collection, String field, List<String> kept) {
    for (JsonNode entity : steps.api().list(collection, field)) {
      String name = entity.path("name").asText();
      if (EngineSetup.isOurs(entity, settings.catalog()) && !kept.contains(name)) {
        steps.take(Change.delete(kind + " " + name), "DELETE", collection + path(name), null);
      }
    }
  }
}
