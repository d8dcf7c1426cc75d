package io.tapelake.deploy;

import io.tapelake.access.Engine;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.catalog.CatalogSettings;
import io.tapelake.events.TapelakeException;
import io.tapelake.provisioning.Change;
import io.tapelake.provisioning.Contents;
import io.tapelake.provisioning.Credentials;
import io.tapelake.provisioning.PolarisSettings;
import io.tapelake.provisioning.Provisioner;
import io.tapelake.provisioning.Provisioner.Mode;
import io.tapelake.tables.Lake;
import io.tapelake.tables.SchemaChange;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/** Sets up a home's catalog in Apache Polaris: its engines, their grants, and the tables. */
public final class Provisioning {
  private static final String CREDENTIAL = "credential";

  private final Home home;
  private final Settings settings;
  private final PolarisSettings polaris;
  private final Collection<Engine> engines;
  private final CredentialFiles credentials;

  /** Checks the settings and the policy, and asks no server. */
  public Provisioning(Home home) {
    this.home = home;
    this.settings = home.settings();
    PolarisLines lines = new PolarisLines(settings.values());
    this.polaris = lines.read();
    this.credentials = new CredentialFiles(lines.credentialsFolder(home));
    this.engines = settings.policyFile().read().engines();
  }

  /** Tells of each change once it is made. */
  public void apply(Consumer<Change> changes, Consumer<String> notices) {
    try (Audit audit = Audits.open(home, "cli")) {
      Consumer<Change> audited =
          change -> {
            String object = "polaris " + change.object();
            audit.record(
                AuditEvent.change(Audits.operator(), object, change.before(), change.after())
                    .with("step", change.action().name()));
            changes.accept(change);
          };
      new Provisioner(polaris, credentials, Mode.APPLY, audited, notices)
          .run(engines, Lake.SCHEMA, () -> createTables(audited, notices));
    }
  }

  /** Tells of the changes that {@link #apply} would make, other than to tables. */
  public void plan(Consumer<Change> changes, Consumer<String> notices) {
    new Provisioner(polaris, credentials, Mode.DRY_RUN, changes, notices)
        .run(engines, Lake.SCHEMA, () -> look(notices));
    notices.accept("A real run also creates any missing table, and the grants on it.");
  }

  private Contents look(Consumer<String> notices) {
    try (Lake lake = Lake.open(catalog())) {
      return contents(lake);
    } catch (TapelakeException e) {
      notices.accept(e.getMessage() + " Grants on single tables are not listed.");
      return Contents.none();
    }
  }

  private Contents createTables(Consumer<Change> changes, Consumer<String> notices) {
    try (Lake lake = Lake.open(catalog())) {
      Contents before = contents(lake);
      AllTables.create(lake);
      Contents after = contents(lake);
      Stream.concat(after.tables().stream(), after.views().stream())
          .filter(name -> !before.has(name))
          .map(name -> (after.views().contains(name) ? "view " : "table ") + name)
          .forEach(object -> changes.accept(Change.create(object, "")));
      SchemaChange.declare(settings.columns())
          .forEach(one -> Audits.commit(home, lake, one).forEach(notices));
      return after;
    } catch (TapelakeException e) {
      throw e;
    } catch (RuntimeException e) {
      // Iceberg's and the store's exceptions have no common type.
      throw new TapelakeException(
          "Cannot create the tables in %s: %s".formatted(polaris.location(), e.getMessage()), e);
    }
  }

  private static Contents contents(Lake lake) {
    Namespace schema = Namespace.of(Lake.SCHEMA);
    Contents contents = Contents.none();
    if (lake.catalog().namespaceExists(schema)) {
      lake.catalog().listTables(schema).forEach(table -> contents.tables().add(table.name()));
      lake.catalog().listViews(schema).forEach(view -> contents.views().add(view.name()));
    }

    return contents;
  }

  /** As the engine {@code tapelake}, whose credential the settings cannot have on a first run. */
  private CatalogSettings catalog() {
    Map<String, String> properties = new HashMap<>(settings.catalog().properties());
    properties.putIfAbsent("scope", polaris.scope());
    credentials.read(Engine.TAPELAKE).ifPresent(saved -> properties.put(CREDENTIAL, saved));
    if (!properties.containsKey(CREDENTIAL) && !properties.containsKey("token")) {
      throw new TapelakeException(
          "Cannot reach the tables: catalog.client.credential is not set, and there is no %s."
              .formatted(credentials.place(Engine.TAPELAKE)));
    }

    return new CatalogSettings(properties);
  }

  private record CredentialFiles(Path folder) implements Credentials {
    @Override
    public Optional<String> read(String engine) {
      Path file = file(engine);
      return Files.exists(file) ? Optional.of(Disk.read(file).strip()) : Optional.empty();
    }

    @Override
    public void save(String engine, String credential) {
      Disk.write(file(engine), credential);
    }

    @Override
    public String place(String engine) {
      return file(engine).toString();
    }

    private Path file(String engine) {
      return folder.resolve(engine + ".credential");
    }
  }
}
