package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the JDK that Trino needs, by reading each one's {@code release} file. */
final class Jdks {
  private static final int NEEDED = 25;
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"?([0-9]{1,4})");

  private static final List<String> SYSTEM_FOLDERS =
      List.of(
          "usr/lib/jvm",
          "usr/lib64/jvm",
          "usr/java",
          "usr/local",
          "usr/local/opt",
          "opt",
          "opt/java",
          "opt/homebrew/opt",
          "Library/Java/JavaVirtualMachines");
  private static final List<String> USER_FOLDERS =
      List.of(
          ".sdkman/candidates/java",
          ".jdks",
          ".gradle/jdks",
          ".asdf/installs/java",
          ".local/share/mise/installs/java",
          "Library/Java/JavaVirtualMachines");
  // Where the JDK is within an installation: plain, macOS, Homebrew and conda.
  private static final List<String> LAYOUTS =
      List.of("", "Contents/Home", "libexec/openjdk.jdk/Contents/Home", "lib/jvm");

  private final Path root;
  private final Path userHome;
  private final Map<String, String> environment;
  private final Path current;

  Jdks(Path root, Path userHome, Map<String, String> environment, Path current) {
    this.root = root;
    this.userHome = userHome;
    this.environment = environment;
    this.current = current;
  }

  static Jdks ofThisMachine() {
    return new Jdks(Path.of("/"), Home.userHome(), System.getenv(), currentHome());
  }

  static Path currentHome() {
    return Path.of(System.getProperty("java.home"));
  }

  static Path java(Path jdk) {
    return jdk.resolve("bin/java");
  }

  /** The JDK that the settings name, or else a JDK 25, or else the oldest that is newer. */
  Path forTrino(Home home, Settings settings) {
    Optional<String> named = settings.trinoJavaHome();
    if (named.isPresent()) {
      String text = named.get();
      Path folder =
          text.startsWith("~/") ? userHome.resolve(text.substring(2)) : home.path().resolve(text);
      return best(Stream.of(folder))
          .orElseThrow(
              () -> settings.bad(Key.TRINO_JAVA_HOME, folder + " is not a JDK 25 or later"));
    }

    return best(installations().stream())
        .orElseThrow(
            () ->
                new TapelakeException(
                    "Cannot find the JDK 25 that Trino needs: install one, or set %s in %s."
                        .formatted(Key.TRINO_JAVA_HOME.text(), home.settingsFile())));
  }

  private List<Path> installations() {
    List<Path> found = new ArrayList<>();
    String javaHome = environment.getOrDefault("JAVA_HOME", "");
    if (!javaHome.isEmpty()) {
      found.add(Path.of(javaHome).toAbsolutePath());
    }

    found.add(current);
    for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
      owner(folder).ifPresent(found::add);
    }

    String sdkman = environment.getOrDefault("SDKMAN_DIR", "");
    if (!sdkman.isEmpty()) {
      found.addAll(Disk.list(Path.of(sdkman, "candidates/java")));
    }

    SYSTEM_FOLDERS.forEach(folder -> found.addAll(Disk.list(root.resolve(folder))));
    USER_FOLDERS.forEach(folder -> found.addAll(Disk.list(userHome.resolve(folder))));
    return found;
  }

  /** The JDK that the {@code java} in a folder of the PATH belongs to. */
  private static Optional<Path> owner(String folder) {
    try {
      return Optional.of(Path.of(folder, "java").toRealPath().resolve("../..").normalize());
    } catch (IOException | InvalidPathException e) {
      return Optional.empty();
    }
  }

  private static Optional<Path> best(Stream<Path> installations) {
    return installations
        .flatMap(folder -> LAYOUTS.stream().map(folder::resolve))
        .filter(jdk -> version(jdk) >= NEEDED)
        .min(Comparator.comparingInt(Jdks::version));
  }

  private static int version(Path jdk) {
    Path release = jdk.resolve("release");
    if (!Files.isExecutable(java(jdk))
        || !Files.isRegularFile(release)
        || !Files.isReadable(release)) {
      return 0;
    }

    Matcher version = VERSION.matcher(Disk.read(release));
    return version.find() ? Integer.parseInt(version.group(1)) : 0;
  }
}
