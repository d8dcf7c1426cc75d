package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogServer;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stand-in takes the management requests, and the embedded catalog tokens and tables. */
class CatalogCommandTest {
  private static final String LINES =
      """
      catalog.client.warehouse=lake
      polaris.location=s3://bucket/lake/
      polaris.admin-credential=root:secret-of-root
      """;

  @TempDir Path home;

  @Test
  void itMakesEverythingOnceAndKeepsSecretsToTheirFiles() throws IOException {
    Map<String, String> clients =
        Map.of("root", "secret-of-root", "lake_tapelake", "secret-of-lake_tapelake");
    try (PolarisStandIn polaris = new PolarisStandIn();
        CatalogServer tables = CatalogServer.start(home.resolve("tables"), 0, clients);
        Lake lake = Lake.open(tables.settings("root"))) {
      polaris.token = null;
      polaris.issue = name -> name + ":secret-of-" + name;
      polaris.holds =
          (type, name) ->
              type.equals("view")
                  ? lake.catalog().viewExists(Lake.identifier(name))
                  : lake.catalog().tableExists(Lake.identifier(name));
      Files.writeString(
          home.resolve("tapelake.properties"),
          LINES
              + """
              catalog.client.uri=%s
              polaris.management-url=%s
              polaris.role-arn=arn:aws:iam::123456789012:role/lake
              polaris.external-id=secret-of-role
              polaris.internal-endpoint=http://127.0.0.1:2
              polaris.sts-endpoint=http://127.0.0.1:3
              s3.endpoint=http://127.0.0.1:1
              s3.region=eu-west-2
              s3.path-style-access=true
              s3.kms-key.orders=arn:key
              column.orders.strategy=7001 string
              """
                  .formatted(tables.uri(), polaris.management()));

      assertThat(provision("--dry-run").lines()).contains("CREATE,catalog lake,,s3://bucket/lake");
      assertThat(polaris.changes).isEmpty();
      assertThat(home.resolve("credentials")).doesNotExist();

      Run first = provision();
      assertThat(first.lines()).contains("CREATE,table orders,,", "CREATE,view current_alerts,,");
      assertThat(first.out() + first.err()).doesNotContain("secret-of");
      Path file = home.resolve("credentials/trino.credential");
      assertThat(file).hasContent("lake_trino:secret-of-lake_trino");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      assertThat(polaris.rights("lake_trino"))
          .contains("TABLE_WRITE_DATA orders")
          .noneMatch(right -> right.endsWith(" audit") || right.contains("MANAGE"));
      assertThat(polaris.entities.get("/catalogs/lake").get("storageConfigInfo")).hasSize(11);
      assertThat(lake.catalog().loadTable(Lake.identifier("orders")).schema().findField("strategy"))
          .isNotNull();
      assertThat(provision().lines()).hasSize(1);

      Files.writeString(home.resolve("policy.yaml"), "engines: {reader: {read: [market_data]}}\n");
      List<String> planned = provision("--dry-run").lines();
      assertThat(planned)
          .contains(
              "GRANT,catalog role lake_reader,,TABLE_READ_DATA on surveillance.market_data",
              "REVOKE,catalog role lake_reader,TABLE_READ_DATA on the catalog,")
          .isEqualTo(provision().lines());
      assertThat(spooled())
          .contains("polaris principal lake_trino", "TABLE_READ_DATA on surveillance.market_data")
          .doesNotContain("secret-of");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "http://127.0.0.1:1/api/catalog | polaris.role-anr=x | Did you mean polaris.role-arn?",
        "http://127.0.0.1:1/api/catalog | s3.kms-key=alias/lake | give the key's ARN",
        "http://127.0.0.1:1/api/catalog | | Cannot reach http://127.0.0.1:1/api/catalog/v1/oauth/tokens",
        "http://127.0.0.1:1/iceberg | | Cannot use polaris.management-url",
        " | | set it to Polaris's address"
      })
  void aBadSettingIsNamed(String uri, String line, String message) throws IOException {
    Files.writeString(
        home.resolve("tapelake.properties"),
        LINES
            + (uri == null ? "" : "catalog.client.uri=" + uri + "\n")
            + (line == null ? "" : line));

    Run run = provision();
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains(message).doesNotContain("secret-of");
  }

  private String spooled() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(home.resolve("data/audit"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file));
      }
    }

    return text.toString();
  }

  private Run provision(String... options) {
    Stream<Object> command = Stream.of("--home", home, "--format=csv", "catalog", "provision");
    return Run.of(Stream.concat(command, Stream.of(options)).toArray());
  }
}
