package io.tapelake.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real script, in a checkout whose java and mvn are scripts that record what they are told. */
class LauncherTest {
  @TempDir Path temporary;
  private final Map<String, String> environment = new HashMap<>();
  private Path folder;
  private Path checkout;

  private record Result(int status, List<String> out, String err) {}

  @BeforeEach
  void createCheckout() throws IOException {
    this.folder = temporary.toRealPath();
    this.checkout = folder.resolve("my checkout");
    for (String file :
        List.of(
            ".mvn/jvm.config",
            "pom.xml",
            "cli/pom.xml",
            "cli/src/main/Main.java",
            "deploy/trino/pom.xml",
            "deploy/trino/server/pom.xml")) {
      Disk.write(checkout.resolve(file), "");
    }

    program(
        "my checkout/tapelake",
        Disk.read(Path.of(System.getProperty("tapelake.checkout")).resolve("tapelake")));
    program("jdk/bin/java", "#!/bin/sh\npwd -P\nprintf '%s\\n' \"$@\"\n");
    Disk.write(folder.resolve("jdk/release"), "JAVA_VERSION=\"17.0.15\"\n");
    program(
        "bin/mvn",
        """
        #!/bin/sh
        echo build >>../builds
        echo noise
        mkdir -p cli/target/lib deploy/trino/server/target deploy/trino/plugin/target
        touch cli/target/tapelake-cli.jar
        touch deploy/trino/server/target/classpath.txt deploy/trino/plugin/target/classpath.txt
        """);
    Files.createSymbolicLink(folder.resolve("bin/link"), Path.of("../my checkout/tapelake"));
    environment.put("JAVA_HOME", folder.resolve("jdk").toString());
    environment.put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void runsThroughALinkInTheCallersFolder() throws Exception {
    environment.put("TAPELAKE_JAVA_OPTS", "-Xmx1g *");

    Result result = run("sql", "SELECT * FROM orders", "");

    assertThat(result.status()).isZero();
    assertThat(result.err()).startsWith("Building Tapelake").hasLineCount(1);
    assertThat(result.out())
        .startsWith(folder.toString())
        .contains("-Dtapelake.root=" + checkout)
        .containsSequence("-Xmx1g", "*")
        .endsWith("io.tapelake.cli.Main", "sql", "SELECT * FROM orders", "")
        .doesNotContain("noise");
  }

  @Test
  void buildsOnlyAfterAChange() throws Exception {
    run();
    assertThat(run().err()).isEmpty();
    assertThat(builds()).isEqualTo(1);

    backdate();
    Files.writeString(checkout.resolve("cli/src/main/Main.java"), "edited");
    run();
    assertThat(builds()).isEqualTo(2);

    backdate();
    Files.delete(checkout.resolve("cli/src/main/Main.java"));
    environment.put("TAPELAKE_NO_BUILD", "1");
    assertThat(run().status()).isZero();
    assertThat(builds()).isEqualTo(2);

    environment.remove("TAPELAKE_NO_BUILD");
    run();
    assertThat(builds()).isEqualTo(3);
  }

  @Test
  void twoAtOnceBuildOnce() throws Exception {
    Process first = start();
    Process second = start();

    assertThat(List.of(first.waitFor(), second.waitFor())).containsOnly(0);
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void aFailedBuildRunsNothing() throws Exception {
    program("bin/mvn", "#!/bin/sh\necho '[ERROR] no such symbol'\nexit 1\n");

    Result result = run();

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("no such symbol", "Cannot build Tapelake: see");
  }

  @Test
  void refusesAnOldOrMissingJava() throws Exception {
    Disk.write(folder.resolve("jdk/release"), "JAVA_VERSION=\"11.0.2\"\n");
    assertThat(run().err()).contains("install a JDK 17 or later").hasLineCount(1);

    Files.delete(folder.resolve("jdk/bin/java"));
    assertThat(run().err()).contains("set JAVA_HOME to a JDK 17 or later").hasLineCount(1);
  }

  private Result run(String... arguments) throws IOException, InterruptedException {
    Process process = start(arguments);
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out.lines().toList(), err);
  }

  private Process start(String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of("bin/link"), Stream.of(arguments)).toList())
            .directory(folder.toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder.start();
  }

  /** So that the next change is later than the last build, however coarse the file times are. */
  private void backdate() throws IOException {
    try (Stream<Path> files = Files.walk(checkout)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
      }
    }
  }

  private int builds() throws IOException {
    return Files.readAllLines(folder.resolve("builds")).size();
  }

  private void program(String name, String text) throws IOException {
    Disk.write(folder.resolve(name), text);
    Files.setPosixFilePermissions(
        folder.resolve(name), PosixFilePermissions.fromString("rwx------"));
  }
}
