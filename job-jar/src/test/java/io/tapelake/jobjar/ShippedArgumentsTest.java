package io.tapelake.jobjar;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapelake.testing.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ShippedArgumentsTest {
  private static final Pattern ARGUMENTS = Pattern.compile("(?:args: \\[|\"\\$jar\" )([^];\n]+)");

  @ParameterizedTest
  @ValueSource(strings = {"deploy/compose/submit", "deploy/kubernetes/flink.yaml"})
  void aDeploymentSubmitsEachLastingJobWithArgumentsThatParse(String file) throws IOException {
    assertThat(ARGUMENTS.matcher(Files.readString(SharedData.checkout().resolve(file))).results())
        .map(match -> new CommandLine(Main.class).parseArgs(match.group(1).split(",? ")))
        .map(parsed -> parsed.subcommand().commandSpec().name())
        .containsExactly("archive", "derive", "live");
  }
}
