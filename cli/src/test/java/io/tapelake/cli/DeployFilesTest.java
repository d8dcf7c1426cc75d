package io.tapelake.cli;

import static io.tapelake.cli.DeployFiles.all;
import static io.tapelake.cli.DeployFiles.text;
import static io.tapelake.cli.DeployFiles.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tapelake.deploy.Duties;
import io.tapelake.deploy.Home;
import io.tapelake.deploy.Provisioning;
import io.tapelake.deploy.Settings;
import io.tapelake.maintenance.Lease;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds the Compose and Kubernetes files, and their page, to the program that they run. */
class DeployFilesTest {
  private static final String PAGE = text("../docs/deploying.md");

  @TempDir Path home;

  @Test
  void composesSettingsLoadAndItsContainersHaveTheirVariables() throws IOException {
    String lines = text("compose/tapelake.properties");

    assertThat(load(lines).feeds()).hasSize(1);
    assertThat(new Provisioning(Home.at(home))).isNotNull();
    assertThat(DeployFiles.compose().get("x-settings").fieldNames())
        .toIterable()
        .containsAll(all("\\$\\{env:(\\w+)", lines));
    assertThat(DeployFiles.compose().at("/services/trino/environment").fieldNames())
        .toIterable()
        .containsAll(
            all(
                "\\$\\{ENV:(\\w+)",
                text("compose/trino/config.properties") + text("compose/trino/lake.properties")));
  }

  @Test
  void kubernetesSettingsAndPolicyLoadAndThePageNamesEachSecret() throws IOException {
    Files.writeString(home.resolve("policy.yaml"), text("kubernetes/policy.yaml"));
    String lines = text("kubernetes/tapelake.properties");

    assertThat(load(lines).policyFile().read().roles()).containsExactly("equities");
    assertThat(PAGE).contains(all("\\$\\{file:([a-z][^}]*)", lines));
  }

  @Test
  void thePagesSettingsLoad() throws IOException {
    load(String.join("", all("(?s)```properties\n(.*?)```", PAGE)));
    assertThat(new Provisioning(Home.at(home))).isNotNull();
  }

  @Test
  void everyCommandLineParses() {
    List<List<String>> lines = new ArrayList<>();
    for (JsonNode service : DeployFiles.compose().get("services")) {
      if (service.path("image").asText().startsWith("tapelake:") && service.has("command")) {
        lines.add(texts(service.get("command")));
      }
    }

    DeployFiles.containers().stream()
        .filter(container -> container.path("image").asText().equals("tapelake"))
        .forEach(container -> lines.add(texts(container.get("args"))));
    String scripts =
        text("compose/prepare") + text("compose/compose.yaml") + PAGE + text("../docs/runbook.md");
    for (String line : all("(?m)(?:^|; do |--rm |`)tapelake ([a-z][^;`#\n]*)", scripts)) {
      lines.add(
          List.of(
              line.strip().replace("DAY", "2026-03-02").replace("KIND", "accounts").split(" +")));
    }

    assertThat(lines).hasSizeGreaterThan(20);
    CommandLine parser =
        new CommandLine(new Tapelake(null))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .registerConverter(LocalDate.class, Main::date);
    for (List<String> line : lines) {
      CommandLine.ParseResult parsed = parser.parseArgs(line.toArray(String[]::new));
      assertThat(parsed.hasSubcommand()).as(line.toString()).isTrue();
    }
  }

  @Test
  void theCronJobsRunEveryTaskOnce() throws IOException {
    load(text("kubernetes/tapelake.properties"));
    Lease.Terms terms = Lease.Terms.ofThisProcess(Lease.USUAL_WAIT, line -> {});

    assertThat(
            String.join(",", all("--only=([a-z,]+)", text("kubernetes/maintenance.yaml")))
                .split(","))
        .containsExactlyInAnyOrderElementsOf(
            Duties.scheduled(Home.at(home), null, terms).taskNames());
  }

  @Test
  void versionsArePinnedAndPortsAreOnLoopback() throws IOException {
    JsonNode compose = DeployFiles.compose();
    List<String> images = new ArrayList<>(compose.findValuesAsText("image"));
    images.addAll(all("FROM (\\S+)", text("compose/Dockerfile")));

    assertThat(images)
        .allMatch(image -> image.matches(".+:v?[0-9]+[.0-9][0-9].*|.+:v?[0-9]\\.[0-9]\\.[0-9].*"))
        .contains(Containers.POLARIS, Containers.STORE);
    assertThat(all("image: (apache/\\S+)", text("kubernetes/polaris.yaml")))
        .isNotEmpty()
        .isSubsetOf(images);
    assertThat(compose.at("/services/store/command").asText()).isEqualTo(Containers.STORE_COMMAND);
    assertThat(compose.findValues("ports").stream().flatMap(ports -> texts(ports).stream()))
        .isNotEmpty()
        .allMatch(port -> port.startsWith("127.0.0.1:"));
    assertThat(new ObjectMapper().readTree(text("grafana/tapelake.json")).get("panels"))
        .isNotEmpty();
  }

  /** Each secret is given as a file, since a test cannot set its own environment. */
  private Settings load(String lines) throws IOException {
    String settings = lines.replace("${env:", "${file:").replace("${file:/", "${file:");
    for (String name : all("(?m)^[^#\n]*\\$\\{file:([^}]+)", settings)) {
      Files.createDirectories(home.resolve(name).getParent());
      Files.writeString(home.resolve(name), "id:" + "s".repeat(40));
    }

    Files.writeString(home.resolve("tapelake.properties"), settings);
    Settings loaded = Home.at(home).settings();
    assertThat(loaded.limits()).isNotNull();
    assertThat(loaded.catalog().properties()).containsEntry("scope", "PRINCIPAL_ROLE:ALL");
    return loaded;
  }
}
