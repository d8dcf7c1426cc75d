package io.tapelake.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tapelake.catalog.CatalogSettings;
import io.tapelake.deploy.Home;
import io.tapelake.events.EventTable;
import io.tapelake.tables.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stack on the real Polaris, wherever there is Docker. */
class PolarisStackTest {
  @TempDir Path home;

  @Test
  void aDayIsStoredThroughPolarisWhichHoldsEnginesToTheirGrants() throws IOException {
    Containers.assumeDocker();
    try (Containers containers = new Containers()) {
      containers.serve(home);
      check(home);
    }
  }

  @Test
  void dockerIsLookedForOnlyAmongFiles() throws IOException {
    Map<String, String> rootless = Map.of("XDG_RUNTIME_DIR", "/run");
    assertThat(Containers.hasSocket(rootless, home)).isFalse();

    Files.createFile(Files.createDirectory(home.resolve("run")).resolve("docker.sock"));
    assertThat(Containers.hasSocket(rootless, home)).isTrue();
    assertThat(Containers.hasSocket(Map.of("DOCKER_HOST", "unix:///run/docker.sock"), home))
        .isTrue();
    assertThat(Containers.hasSocket(Map.of("DOCKER_HOST", "tcp://127.0.0.1:2375"), home)).isFalse();
  }

  static void check(Path home) throws IOException {
    assertThat(run(home, "catalog", "provision")).containsExactly("action,object,before,after");
    assertCannotCommit(home, "reader", "orders");
    assertCannotCommit(home, "trino", "audit");

    Path day = home.resolve("day");
    run(home, "simulate", "--out", day, "--events=20000");
    Path itch;
    try (Stream<Path> files = Files.list(day)) {
      itch =
          files
              .filter(file -> file.toString().endsWith(".itch"))
              .sorted()
              .findFirst()
              .orElseThrow();
    }

    try {
      run(home, "up");
      run(home, "ingest", itch);
      assertThat(run(home, "sql", "SELECT count(*) FROM " + EventTable.MARKET_DATA.tableName()))
          .endsWith(Integer.toString(run(home, "decode", itch).size() - 1));
      assertThat(run(home, "reconcile")).hasSize(2).last().asString().contains("OK");
    } finally {
      run(home, "down");
    }
  }

  private static void assertCannotCommit(Path home, String engine, String name) throws IOException {
    Map<String, String> properties = new HashMap<>(Home.at(home).settings().catalog().properties());
    properties.put(
        "credential", Files.readString(home.resolve("credentials/" + engine + ".credential")));
    try (Lake lake = Lake.open(new CatalogSettings(properties))) {
      Table table = lake.catalog().loadTable(Lake.identifier(name));
      assertThatThrownBy(() -> table.updateProperties().set("changed-by", engine).commit())
          .isInstanceOf(ForbiddenException.class);
    }
  }

  private static List<String> run(Path home, Object... args) {
    return Run.of(
            Stream.concat(Stream.of("--home", home, "--format=csv"), Stream.of(args)).toArray())
        .lines();
  }
}
