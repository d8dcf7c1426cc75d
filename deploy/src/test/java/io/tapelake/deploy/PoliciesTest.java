package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.access.Exposure;
import io.tapelake.access.Policy;
import io.tapelake.catalog.CatalogServer;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoliciesTest {
  private static final String POLICY = "# Ours\nroles:\n  equities: {desks: [EQ]}\n";
  private static final String PASSWORD = "a \\long\\ pass=word";

  @TempDir Path folder;
  private Home home;

  @BeforeEach
  void create() {
    home = Home.at(folder.resolve("owner"));
    Disk.write(home.policyFile(), POLICY);
  }

  /** When this fails, say in the access module's tables.yaml what a masked person may see. */
  @Test
  void everyTableViewAndColumnIsClassified() {
    Map<String, Schema> schemas = new HashMap<>();
    try (CatalogServer server = CatalogServer.start(folder.resolve("lake"), 0, Map.of("id", "s"));
        Lake lake = Lake.open(server.settings("id"))) {
      AllTables.create(lake);
      Namespace schema = Namespace.of(Lake.SCHEMA);
      lake.catalog()
          .listTables(schema)
          .forEach(name -> schemas.put(name.name(), lake.catalog().loadTable(name).schema()));
      lake.catalog()
          .listViews(schema)
          .forEach(name -> schemas.put(name.name(), lake.catalog().loadView(name).schema()));
    }

    Map<String, Exposure> known = Policy.ownerOnly().tables();
    // It is made on first use, from the columns of executions.
    known.remove("rebuilt_fills");
    assertThat(known.keySet()).containsExactlyInAnyOrderElementsOf(schemas.keySet());
    known.forEach(
        (table, exposure) -> {
          if (exposure.rows() != Exposure.Rows.UNRESTRICTED) {
            assertThat(schemas.get(table).columns())
                .as(table)
                .extracting(NestedField::name)
                .containsExactlyInAnyOrderElementsOf(exposure.columns().keySet());
          }
        });
  }

  @Test
  void aPersonGetsAHomeWithNoServicesSecretAndIsRemovedAgain() throws IOException {
    Settings owners = Setup.complete(home);
    TrinoCertificate.privateFile(home, Jdks.currentHome());
    Users users = new Users(home);
    Home theirs = Home.at(folder.resolve("theirs"));
    users.add("analyst", List.of("equities"), PASSWORD);
    users.writeHome(theirs.path(), "analyst", PASSWORD);

    assertThat(home.policyFile()).hasContent(POLICY + "users:\n  analyst: [equities]\n");
    assertThat(rules()).contains("password.analyst=pbkdf2-sha256\\:600000").doesNotContain("pass=");
    assertThat(theirs.settings().trinoUrl()).isEqualTo(owners.trinoUrl());
    assertThat(theirs.settings().trinoProperties())
        .containsEntry("password", PASSWORD)
        .containsEntry("SSLTrustStorePath", theirs.path().resolve("trino.crt").toString());
    assertThat(Disk.list(theirs.path()))
        .hasSize(3)
        .allSatisfy(
            file ->
                assertThat(Disk.read(file))
                    .doesNotContain("PRIVATE")
                    .doesNotContain(Key.SECRETS.stream().map(owners::secret).toList()));
    assertThatThrownBy(theirs.settings()::kafka).hasMessageContaining("a person's home");
    assertThatThrownBy(() -> users.checkHome(home.path())).hasMessageContaining("neither empty");

    users.remove("analyst");
    assertThat(rules() + Files.readString(PasswordFile.of(home))).doesNotContain("analyst");
  }

  @Test
  void refusesWhatWouldMakeABadUser() {
    Users users = new Users(home);

    assertThatThrownBy(() -> users.add("analyst", List.of("equities"), "short"))
        .hasMessageContaining("12 to 256");
    assertThatThrownBy(() -> users.add("analyst", List.of("rates"), PASSWORD))
        .hasMessageEndingWith("policy.yaml: equities.");
    assertThatThrownBy(() -> users.remove("analyst")).hasMessageContaining("has no such user");
    assertThat(home.policyFile()).hasContent(POLICY);
  }

  @Test
  void anEditIsRecordedAndAppliedAndABadOneIsOnlyRecorded() throws IOException {
    PolicyWatch watch = new PolicyWatch(home);
    Files.writeString(home.policyFile(), POLICY + "users: {analyst: equities}\n");
    watch.look();
    watch.look();
    assertThat(rules()).contains("desks.analyst=desk IN ('EQ')");

    Files.writeString(home.policyFile(), "roles: {wide: {desks: all}}\nusers: {analyst: wid}\n");
    watch.look();
    watch.look();
    assertThat(rules()).contains("desks.analyst=desk IN ('EQ')");
    assertThat(Disk.list(Audits.folder(home)).stream().map(Disk::read))
        .anyMatch(event -> event.contains("\"after\"") && event.contains("analyst: equities"))
        .anyMatch(event -> event.contains("REFUSED") && event.contains("Did you mean wide?"));
  }

  @Test
  void exportsForAnOutsideTrinoFromAHomeThatNeverRan() throws IOException {
    Disk.write(
        home.secretsFile(),
        "trino.url=https://trino.invalid\ntrino.client.user=service\npolicy.mask-secret="
            + "k".repeat(32));
    Path out = folder.resolve("out");
    new Policies(home).export(out, "/etc/trino", "/spool");

    assertThat(Disk.read(out.resolve("etc/tapelake-rules.properties")))
        .contains("owner=service", "console=service")
        .doesNotContain("kkkk");
    assertThat(Disk.read(out.resolve("etc/access-control.properties")))
        .contains("=/etc/trino/tapelake-rules.properties");
    try (JarFile jar = new JarFile(Disk.list(out.resolve("plugin/tapelake")).get(0).toFile())) {
      assertThat(jar.stream().map(Object::toString))
          .contains(TrinoPlugin.SERVICE, "io/tapelake/trino/TapelakePlugin.class");
    }
  }

  private String rules() {
    return Disk.read(Policies.rulesFile(home));
  }
}
