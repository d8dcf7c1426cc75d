package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tapelake.access.Engine;
import io.tapelake.access.Engine.Tables;
import io.tapelake.events.TapelakeException;
import io.tapelake.provisioning.Change;
import io.tapelake.provisioning.Contents;
import io.tapelake.provisioning.Credentials;
import io.tapelake.provisioning.PolarisSettings;
import io.tapelake.provisioning.Provisioner;
import io.tapelake.provisioning.Provisioner.Mode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProvisionerTest {
  private static final Engine WRITER = new Engine("tapelake", Tables.ALL, Tables.ALL);
  private static final Engine READER =
      new Engine("reader", only("orders", "current_alerts"), only("bars"));
  private static final List<String> BROWSE =
      List.of("NAMESPACE_LIST", "NAMESPACE_READ_PROPERTIES", "TABLE_LIST", "VIEW_LIST");

  private final Map<String, String> saved = new HashMap<>();
  private final Map<String, Object> storage = new HashMap<>(Map.of("region", "us-east-1"));
  private final List<String> warnings = new ArrayList<>();
  private PolarisStandIn polaris;
  private String admin = PolarisStandIn.ADMIN;
  private String location = "s3://bucket/lake";
  private Runnable meanwhile = () -> {};

  @BeforeEach
  void start() throws IOException {
    this.polaris = new PolarisStandIn();
  }

  @AfterEach
  void stop() {
    polaris.close();
  }

  @Test
  void eachEngineGetsWhatThePolicyGivesAndARepeatChangesNothing() {
    List<Change> changes = run(Mode.APPLY, WRITER, READER);

    assertProvisioned();
    assertThat(changes).hasSameSizeAs(polaris.changes);
    assertThat(changes.toString()).doesNotContain("secret-");
    assertThat(polaris.realms).containsOnly("FIRM");
    assertThat(run(Mode.APPLY, WRITER, READER)).isEmpty();
    assertThat(run(Mode.DRY_RUN, WRITER, READER)).isEmpty();
    assertThat(polaris.changes).hasSameSizeAs(changes);
  }

  @Test
  void aDryRunChangesNothingAndListsWhatARunDoes() {
    List<Change> planned = run(Mode.DRY_RUN, WRITER, READER);

    assertThat(polaris.changes).isEmpty();
    assertThat(saved).isEmpty();
    assertThat(planned).isNotEmpty().isEqualTo(run(Mode.APPLY, WRITER, READER));
  }

  @Test
  void aRunThatLosesAnyReplyIsFinishedByTheNext() throws IOException {
    int count = run(Mode.APPLY, WRITER, READER).size();
    for (int cut = 1; cut <= count; cut++) {
      stop();
      start();
      saved.clear();
      polaris.cutAt = cut;
      assertThatThrownBy(() -> run(Mode.APPLY, WRITER, READER)).hasMessageContaining("HTTP 504");

      run(Mode.APPLY, WRITER, READER);
      assertProvisioned();
    }
  }

  @Test
  void aPrincipalInUseKeepsItsSecretWhenTheFileIsElsewhereOrWrong() {
    run(Mode.APPLY, WRITER, READER);
    saved.remove("tapelake");
    saved.put("reader", "old:secret");

    assertThat(run(Mode.APPLY, WRITER, READER)).isEmpty();
    assertThat(warnings).singleElement().asString().contains("reader.file is not the credential");
  }

  @Test
  void whatThePolicyNoLongerGivesIsRevoked() {
    run(Mode.APPLY, WRITER, READER);
    polaris
        .grantsOf("/catalogs/lake/catalog-roles/lake_tapelake")
        .add(json("{'type':'catalog','privilege':'CATALOG_MANAGE_ACCESS'}"));
    polaris.entities.put(
        "/principals/lake_tapelake/principal-roles/service_admin",
        json("{'name':'service_admin'}").deepCopy());
    polaris.entities.put("/principals/root", json("{'name':'root'}").deepCopy());

    run(Mode.APPLY, WRITER);

    assertThat(polaris.rights("lake_tapelake")).containsExactly("CATALOG_MANAGE_CONTENT");
    assertThat(polaris.entities.keySet())
        .noneMatch(path -> path.contains("reader") || path.contains("service_admin"))
        .contains("/principals/root");
  }

  @Test
  void anEngineThatWritesAllCannotWriteTheAuditTableAndCanBeNarrowed() {
    run(Mode.APPLY, new Engine("trino", Tables.NONE, Tables.ALL));
    assertRights(
        "lake_trino",
        "TABLE_READ_DATA",
        "VIEW_READ_PROPERTIES",
        "TABLE_WRITE_DATA orders",
        "TABLE_WRITE_DATA bars",
        "VIEW_WRITE_PROPERTIES current_alerts");

    run(Mode.APPLY, new Engine("trino", only("orders"), Tables.NONE));
    assertRights("lake_trino", "TABLE_READ_DATA orders");

    run(Mode.APPLY, new Engine("trino", Tables.NONE, Tables.NONE));
    assertThat(polaris.rights("lake_trino")).isEmpty();
  }

  @Test
  void aGrantIsRevokedEvenIfTheTablesCannotBeMade() {
    run(Mode.APPLY, WRITER, READER);
    this.meanwhile =
        () -> {
          throw new TapelakeException("The store is away");
        };

    assertThatThrownBy(() -> run(Mode.APPLY, new Engine("reader", only("orders"), Tables.NONE)))
        .hasMessage("The store is away");
    assertRights("lake_reader", "TABLE_READ_DATA orders");
  }

  @Test
  void aNameThatIsNoTableIsReportedAndATokenThatExpiresIsReplaced() {
    this.meanwhile = () -> polaris.token = "second";

    run(Mode.APPLY, new Engine("reader", only("odrers", "orders"), Tables.NONE));

    assertRights("lake_reader", "TABLE_READ_DATA orders");
    assertThat(warnings).singleElement().asString().contains("odrers", "no such table");
  }

  @Test
  void storageSettingsAreUpdatedAndOldKeysKeptButTheLocationIsFixed() {
    storage.put("allowedKmsKeys", List.of("arn:old"));
    run(Mode.APPLY);
    storage.putAll(Map.of("allowedKmsKeys", List.of("arn:new"), "stsUnavailable", false));
    storage.put("externalId", "hidden");

    assertThat(run(Mode.APPLY)).singleElement().asString().doesNotContain("hidden");
    assertThat(polaris.entities.get("/catalogs/lake").get("storageConfigInfo"))
        .isEqualTo(
            json(
                "{'storageType':'S3','allowedLocations':['s3://bucket/lake'],'region':'us-east-1',"
                    + "'externalId':'hidden','allowedKmsKeys':['arn:new','arn:old']}"));
    assertThat(run(Mode.APPLY)).isEmpty();
    this.location = "s3://other";
    assertThatThrownBy(() -> run(Mode.APPLY)).hasMessageContaining("in 's3://bucket/lake'");
  }

  @Test
  void someoneElsesPrincipalIsLeftAlone() {
    polaris.entities.put("/principals/lake_tapelake", json("{'name':'lake_tapelake'}").deepCopy());

    assertThatThrownBy(() -> run(Mode.APPLY, WRITER)).hasMessageContaining("there is one already");
    assertThat(polaris.changes).noneMatch(change -> change.contains("/principals"));
  }

  @Test
  void aRefusedSecretIsNotRepeated() {
    this.admin = "root:mistyped";

    assertThatThrownBy(() -> run(Mode.APPLY))
        .hasMessageContainingAll("polaris.admin-credential", "HTTP 401", "root:***")
        .hasMessageNotContaining("mistyped");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "GET | /catalog/lake |",
        "PUT | /principals | {'principal':{'name':'a'}}",
        "POST | /principals | {'principal':{'name':'SYSTEM$a'}}",
        "POST | /principal-roles | {'role':{'name':'a'}}",
        "POST | /catalogs | {'catalog':{'type':'INTERNAL','name':'a','properties':{},'storageConfigInfo':{'storageType':'S3'}}}",
        "PUT | /catalogs/a | {'storageConfigInfo':{'storageType':'S3','pathStyleAccess':'true'}}",
        "PUT | /catalogs/a/catalog-roles/b/grants | {'grant':{'type':'view','namespace':['a'],'viewName':'v','privilege':'TABLE_READ_DATA'}}"
      })
  void theStandInRefusesWhatTheSpecificationDoes(String method, String path, String body) {
    String request =
        "{'method':'%s','path':'%s'%s}"
            .formatted(method, path, body == null ? "" : ",'body':" + body);
    assertThat(PolarisStandIn.REQUESTS.validate(json(request))).isNotEmpty();
  }

  private void assertProvisioned() {
    assertThat(polaris.rights("lake_tapelake")).containsExactly("CATALOG_MANAGE_CONTENT");
    assertRights(
        "lake_reader",
        "TABLE_READ_DATA orders",
        "VIEW_READ_PROPERTIES current_alerts",
        "TABLE_WRITE_DATA bars");
    assertThat(saved)
        .containsOnly(
            Map.entry("tapelake", polaris.credentials.get("lake_tapelake")),
            Map.entry("reader", polaris.credentials.get("lake_reader")));
    assertThat(warnings).isEmpty();
  }

  private void assertRights(String principal, String... rights) {
    assertThat(polaris.rights(principal))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(BROWSE.stream(), Stream.of(rights)).toList());
  }

  private List<Change> run(Mode mode, Engine... engines) {
    PolarisSettings settings =
        new PolarisSettings(
            polaris.management(),
            polaris.tokens(),
            admin,
            "PRINCIPAL_ROLE:ALL",
            Map.of("Polaris-Realm", "FIRM"),
            "lake",
            location,
            storage);
    Contents made =
        new Contents(
            new TreeSet<>(Set.of("orders", "bars", "audit")),
            new TreeSet<>(Set.of("current_alerts")));
    List<Change> changes = new ArrayList<>();
    new Provisioner(settings, new InMemory(), mode, changes::add, warnings::add)
        .run(
            List.of(engines),
            "surveillance",
            () -> {
              meanwhile.run();
              polaris.holds =
                  (type, name) ->
                      (type.equals("view") ? made.views() : made.tables()).contains(name);
              return made;
            });
    return changes;
  }

  private static Tables only(String... names) {
    return new Tables(false, Set.of(names));
  }

  private static JsonNode json(String text) {
    try {
      return PolarisStandIn.JSON.readTree(text.replace('\'', '"'));
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private final class InMemory implements Credentials {
    @Override
    public Optional<String> read(String engine) {
      return Optional.ofNullable(saved.get(engine));
    }

    @Override
    public void save(String engine, String credential) {
      saved.put(engine, credential);
    }

    @Override
    public String place(String engine) {
      return engine + ".file";
    }
  }
}
