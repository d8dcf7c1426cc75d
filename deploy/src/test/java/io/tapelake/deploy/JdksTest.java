package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdksTest {
  @TempDir Path root;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "usr/lib/jvm/temurin",
        "opt/jdk-25",
        "opt/homebrew/opt/openjdk/libexec/openjdk.jdk/Contents/Home",
        "Library/Java/JavaVirtualMachines/temurin-25.jdk/Contents/Home",
        "me/.sdkman/candidates/java/25-tem",
        "me/.jdks/openjdk 25",
        "me/.jdks/conda/lib/jvm",
        "current"
      })
  void looksInTheUsualPlaces(String place) throws IOException {
    install("usr/lib/jvm/default", "17.0.15");
    Path jdk = install(place, "25.0.1");

    assertThat(find(Map.of())).isEqualTo(jdk);
  }

  @Test
  void followsJavaHomeAndThePath() throws IOException {
    Path jdk = install("odd/place", "25");
    Path bin = Files.createDirectory(root.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("java"), Jdks.java(jdk));

    assertThat(find(Map.of("JAVA_HOME", jdk.toString()))).isEqualTo(jdk);
    assertThat(find(Map.of("PATH", root.resolve("none") + ":" + bin))).isEqualTo(jdk.toRealPath());
  }

  @Test
  void prefersTheVersionThatTrinoWasBuiltFor() throws IOException {
    Path newer = install("opt/a", "26-ea");
    assertThat(find(Map.of())).isEqualTo(newer);

    Path exact = install("opt/b", "25");
    assertThat(find(Map.of())).isEqualTo(exact);
  }

  @Test
  void passesOverOldAndBrokenOnes() throws IOException {
    install("opt/old", "1.8.0_392");
    install("opt/jdk-25", "21.0.2");
    Files.delete(Jdks.java(install("opt/removed", "25")));

    assertThatThrownBy(() -> find(Map.of())).hasMessageStartingWith("Cannot find the JDK 25");
  }

  @Test
  void theKeyWinsAndIsChecked() throws IOException {
    install("opt/found", "25");
    Path named = install("me/named", "25");
    Path settings = Home.at(root).settingsFile();

    Files.writeString(settings, "trino.java-home=~/named");
    assertThat(find(Map.of())).isEqualTo(named);

    Path old = install("old", "17");
    Files.writeString(settings, "trino.java-home=old");
    assertThatThrownBy(() -> find(Map.of()))
        .hasMessage(
            "Cannot use trino.java-home in %s: %s is not a JDK 25 or later.", settings, old);
  }

  private Path find(Map<String, String> environment) {
    Home home = Home.at(root);
    return new Jdks(root, root.resolve("me"), environment, root.resolve("current"))
        .forTrino(home, home.settings());
  }

  private Path install(String place, String version) throws IOException {
    Path jdk = root.resolve(place);
    Files.createDirectories(jdk.resolve("bin"));
    Files.createFile(
        Jdks.java(jdk),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.writeString(jdk.resolve("release"), "OS_NAME=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
    return jdk;
  }
}
