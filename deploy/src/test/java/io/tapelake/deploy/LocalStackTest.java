package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How starting fails. The whole stack is started by the tests of the command. */
class LocalStackTest {
  @TempDir Path folder;
  private final List<String> progress = new ArrayList<>();
  private Home home;
  private LocalStack stack;
  private ServerSocket listener;

  @BeforeEach
  void create() throws IOException {
    this.home = Home.at(folder.resolve("my home"));
    this.stack = new LocalStack(home, new Jdks(folder, folder, Map.of(), folder));
    this.listener = new ServerSocket();
    listener.bind(Ports.address(0));
  }

  @AfterEach
  void stop() throws IOException {
    listener.close();
    stack.down(line -> {});
  }

  @Test
  void aHomeThatDoesNotExistIsStoppedAndIsNotCreated() {
    stack.down(progress::add);

    assertThat(progress).containsExactly("Nothing is running in " + home + ".");
    assertThat(stack.isRunning()).isFalse();
    assertThat(stack.status())
        .hasSize(4)
        .allMatch(status -> !status.healthy() && status.state().equals("stopped"));
    assertThatThrownBy(stack::requireRunning)
        .hasMessage(
            "Cannot use the stack in %s, as it is not running: run `tapelake up --home '%s'`.",
            home, home);
    assertThat(home.path()).doesNotExist();
  }

  @Test
  void takenPort() {
    Disk.write(home.settingsFile(), "flink.port=" + listener.getLocalPort());

    assertThatThrownBy(() -> stack.up(progress::add))
        .hasMessage(
            "Cannot start Flink, as port %d is taken: free it, or change flink.port in %s.",
            listener.getLocalPort(), home.settingsFile());
    assertThat(progress).isEmpty();
  }

  @Test
  void missingJdk() {
    assertThatThrownBy(() -> stack.up(progress::add))
        .hasMessage(
            "Cannot find the JDK 25 that Trino needs: install one, or set trino.java-home in %s.",
            home.settingsFile());
    assertThat(progress).isEmpty();
  }

  @Test
  void missingTrinoJars() {
    assertThatThrownBy(() -> TrinoJars.in(folder))
        .hasMessageContaining("classpath.txt is missing: run `mvn -f deploy/trino package`");
  }

  @Test
  void aServerThatDiesNamesItsLog() {
    placeOutside(Service.KAFKA, Service.FLINK, Service.TRINO);
    Disk.write(home.data().resolve("catalog/catalog.db"), "not a database, though long enough");

    assertThatThrownBy(() -> stack.up(progress::add))
        .hasMessage(
            "Cannot start the catalog, as its process ended: see %s.", home.log(Service.CATALOG));
    assertThat(home.log(Service.CATALOG)).content().contains("Cannot open the catalog");
  }

  @Test
  void outsideServersNeedNoLocalProcess() {
    placeOutside(Service.KAFKA, Service.CATALOG, Service.TRINO);

    assertThat(stack.isRunning()).isTrue();
  }

  @Test
  void namesTheServersThatAreMissing() {
    placeOutside(Service.KAFKA);

    assertThatThrownBy(stack::requireRunning)
        .hasMessageContaining("as the catalog and Trino are not running");
  }

  @Test
  void downWaitsItsTurn() {
    CompletableFuture<String> firstLine = new CompletableFuture<>();
    List<CompletableFuture<Void>> down = new ArrayList<>();
    HomeLock.holding(
        home,
        progress::add,
        () -> {
          down.add(CompletableFuture.runAsync(() -> stack.down(firstLine::complete)));
          assertThat(firstLine.join()).startsWith("Waiting for another `up` or `down`");
          assertThat(down.get(0)).isNotDone();
        });

    down.get(0).join();
  }

  private void placeOutside(Service... services) {
    StringBuilder text = new StringBuilder();
    for (Service service : services) {
      String scheme = service == Service.KAFKA ? "" : "http://";
      text.append(
          "%s=%s127.0.0.1:%d\n".formatted(service.outsideKey(), scheme, listener.getLocalPort()));
    }

    Disk.write(home.settingsFile(), text.toString());
  }
}
