package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SetupTest {
  @TempDir Path folder;

  @Test
  void secretsArePrivateAndDifferByHome() throws IOException {
    Home home = Home.at(folder.resolve("my home"));
    String secret = Setup.complete(home).secret(Key.CLIENT_SECRET);

    assertThat(Files.getPosixFilePermissions(home.secretsFile()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(home.settingsFile()).content().doesNotContain(secret);
    assertThat(Setup.complete(Home.at(folder.resolve("other"))).secret(Key.CLIENT_SECRET))
        .isNotEqualTo(secret);
  }

  @Test
  void aSecondSetupChangesNothing() {
    Home home = Home.at(folder);

    assertThat(Setup.complete(home).digest()).isEqualTo(Setup.complete(home).digest());
  }

  @Test
  void keepsWhatTheUserWrote() throws IOException {
    Home home = Home.at(folder);
    String mine = "# mine\nkafka.shards=4\ntrino.port=18080";
    Files.writeString(home.settingsFile(), mine);

    Settings settings = Setup.complete(home);

    assertThat(home.settingsFile()).content().startsWith(mine + "\n");
    assertThat(settings.kafka().shards()).isEqualTo(4);
    assertThat(Key.PORTS.stream().map(settings::port)).contains(18080).doesNotHaveDuplicates();
  }

  @Test
  void everyCommentedKeyOfANewFileCanBeUsed() throws IOException {
    Home home = Home.at(folder);
    Setup.complete(home);
    String text = Files.readString(home.settingsFile());
    Files.writeString(home.settingsFile(), text.replaceAll("(?m)^#(?=[a-z])", ""));

    assertThat(home.settings().has(Key.SHARDS)).isTrue();
    assertThat(home.settings().isLocal(Service.KAFKA)).isFalse();
  }

  @Test
  void refusesAHomeThatMovedWithItsTables() throws IOException {
    Home first = Home.at(folder.resolve("first"));
    Setup.complete(first);
    Files.createDirectory(first.data().resolve("catalog"));
    String before = first.realPath().toString();
    Setup.complete(Home.at(Files.createSymbolicLink(folder.resolve("link"), first.path())));
    Path moved = Files.move(first.path(), folder.resolve("second"));

    assertThatThrownBy(() -> Setup.complete(Home.at(moved)))
        .hasMessageEndingWith("its tables record the path " + before + ", so move it back there.");
  }
}
