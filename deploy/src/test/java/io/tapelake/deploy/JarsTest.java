package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarsTest {
  @TempDir Path folder;

  @Test
  void aRebuildLeavesTheCopyInUseAlone() throws IOException {
    Jars jars = new Jars(Home.at(folder.resolve("home")));
    Path jar = Files.writeString(folder.resolve("a.jar"), "first");
    List<Path> first = jars.copy(jar.toString());
    assertThat(jars.copy(jar.toString())).isEqualTo(first);

    Files.writeString(jar, "rebuilt");
    List<Path> second = jars.copy(jar.toString());
    assertThat(first.get(0)).hasContent("first");

    jars.keepOnly(second);
    assertThat(first.get(0)).doesNotExist();
    assertThat(second.get(0)).hasContent("rebuilt");
  }

  @Test
  void usesFoldersInPlaceAndDropsWhatIsMissing() {
    Jars jars = new Jars(Home.at(folder.resolve("home")));

    assertThat(jars.copy(folder + "::" + folder.resolve("none.jar"))).containsExactly(folder);
  }
}
