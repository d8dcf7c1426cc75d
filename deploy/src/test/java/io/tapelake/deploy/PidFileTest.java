package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PidFileTest {
  @TempDir Path folder;
  private Home home;
  private PidFile pid;
  private Path file;
  private Process server;

  @BeforeEach
  void start() throws IOException {
    this.home = Home.at(Files.createDirectory(folder.resolve("home")));
    this.pid = new PidFile(home, Service.KAFKA);
    this.file = home.run().resolve("kafka.pid");
    this.server = new ProcessBuilder("sleep", "600").start();
    pid.record(server.toHandle());
  }

  @AfterEach
  void stop() {
    server.destroyForcibly();
  }

  @Test
  void followsTheProcess() throws InterruptedException {
    assertThat(pid.process()).contains(server.toHandle());

    server.destroyForcibly().waitFor();
    assertThat(pid.isAlive()).isFalse();
    assertThat(new LocalStack(home).status().get(0).state()).isEqualTo("died");
  }

  @Test
  void downStopsItEvenIfTheSettingsAreBroken() throws IOException, InterruptedException {
    Files.writeString(home.settingsFile(), "nonsense=1");

    new LocalStack(home).down(line -> {});

    assertThat(server.waitFor()).isEqualTo(128 + 15);
    assertThat(file).doesNotExist();
  }

  @Test
  void downSparesAProcessThatReusesThePid() throws IOException {
    List<String> lines = Files.readAllLines(file);
    Files.write(file, List.of(lines.get(0), lines.get(1) + "0", lines.get(2)));

    new LocalStack(home).down(line -> {});

    assertThat(server.isAlive()).isTrue();
    assertThat(file).doesNotExist();
  }

  @Test
  void downInACopyOfTheHomeSparesTheOriginal() throws IOException {
    Home copy = Home.at(folder.resolve("copy"));
    Files.copy(file, Files.createDirectories(copy.run()).resolve("kafka.pid"));

    new LocalStack(copy).down(line -> {});

    assertThat(pid.isAlive()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\0\0\0", "PID", "PID\n", "99999999999999999999\n"})
  void aDamagedFileNamesNoProcess(String text) throws IOException {
    Files.writeString(file, text.replace("PID", Long.toString(server.pid())));

    assertThat(pid.process()).isEmpty();
  }
}
