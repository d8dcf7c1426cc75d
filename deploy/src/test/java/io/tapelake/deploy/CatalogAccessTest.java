package io.tapelake.deploy;

import static io.tapelake.catalog.CatalogRules.Use.READ;
import static io.tapelake.catalog.CatalogRules.Use.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.catalog.CatalogRules;
import io.tapelake.catalog.CatalogRules.Grants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogAccessTest {
  private static final String SCHEMA = "surveillance";

  @TempDir private Path folder;

  @Test
  void byDefaultOnlyTapelakeWritesTheAuditTableAndTheReaderNothing() {
    Grants grants = rules().grants();

    assertThat(grants.allows("tapelake", WRITE, SCHEMA, "audit")).isTrue();
    assertThat(grants.allows("trino", WRITE, SCHEMA, "orders")).isTrue();
    assertThat(grants.allows("trino", WRITE, "sandbox", "audit")).isTrue();
    assertThat(grants.allows("trino", WRITE, "SURVEILLANCE", "Audit")).isFalse();
    assertThat(grants.allows("trino", WRITE, SCHEMA, Grants.SCHEMA_ITSELF)).isFalse();
    assertThat(grants.allows("reader", READ, SCHEMA, "orders")).isTrue();
    assertThat(grants.allows("reader", WRITE, SCHEMA, "orders")).isFalse();
    assertThat(grants.allows("reader", WRITE, "sandbox", "mine")).isFalse();
  }

  @Test
  void followsThePolicyAsItChanges() throws IOException {
    Files.writeString(folder.resolve("tapelake.properties"), "catalog.token-lifetime=5m\n");
    CatalogRules rules = rules();
    assertThat(rules.tokenLifetime()).isEqualTo(Duration.ofMinutes(5));
    assertThat(rules.grants().allows("reader", READ, SCHEMA, "orders")).isTrue();

    Files.writeString(Home.at(folder).policyFile(), "engines: {reader: {read: [market_data]}}\n");
    assertThat(rules.grants().allows("reader", READ, SCHEMA, "market_data")).isTrue();
    assertThat(rules.grants().allows("reader", READ, SCHEMA, "orders")).isFalse();
    assertThat(rules.grants().allows("reader", READ, "sandbox", "market_data")).isFalse();
  }

  private CatalogRules rules() {
    Home home = Home.at(folder);
    return CatalogAccess.rules(home, home.settings());
  }
}
