package io.tapelake.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceholdersTest {
  @TempDir Path folder;

  @Test
  void fillsInVariablesAndFilesOnce() throws IOException {
    Files.writeString(folder.resolve("my secret"), "\uFEFF p$1\\${env:ID} \r\n");

    assertThat(fill("${env:ID}:${file:my secret}")).isEqualTo("tapelake: p$1\\${env:ID} ");
  }

  @Test
  void leavesOtherDollarsAlone() {
    assertThat(fill("$${env:ID} ${ENV:ID} pa$$word ${"))
        .isEqualTo("${env:ID} ${ENV:ID} pa$$word ${");
  }

  @ParameterizedTest
  @CsvSource({
    "${env:OTHER}, the environment variable OTHER is not set",
    "${env:EMPTY}, the environment variable EMPTY is empty",
    "${file:absent}, absent does not exist",
    "${file:blank}, blank is empty",
    "${file:latin}, latin is not UTF-8 text",
    "${file:large}, large is larger than 1 MiB"
  })
  void refusesWhatGivesNoValue(String value, String cause) throws IOException {
    Files.writeString(folder.resolve("blank"), "\n");
    Files.write(folder.resolve("latin"), new byte[] {'a', (byte) 0xE9});
    Files.write(folder.resolve("large"), new byte[(1 << 20) + 1]);

    assertThatThrownBy(() -> fill(value)).hasMessageEndingWith(cause);
  }

  @Test
  void settingsTakeThemAndNameTheKey() throws IOException {
    Path settings = folder.resolve("tapelake.properties");
    Files.writeString(
        settings,
        """
        catalog.client.uri=https://catalog.example.com
        catalog.client.credential=${env:PATH}:${file:secret}
        """);

    assertThatThrownBy(Home.at(folder)::settings)
        .hasMessage(
            "Cannot use catalog.client.credential in %s: %s does not exist.",
            settings, folder.resolve("secret"));

    Files.writeString(folder.resolve("secret"), "s3cret\n");
    assertThat(Home.at(folder).settings().catalog().properties())
        .containsEntry("credential", System.getenv("PATH") + ":s3cret");
  }

  private String fill(String value) {
    return new Placeholders(Map.of("ID", "tapelake", "EMPTY", "")::get, folder).fill(value);
  }
}
