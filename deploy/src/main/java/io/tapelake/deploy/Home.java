package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The folder that holds one installation's settings, secrets, data and logs. */
public final class Home {
  private final Path path;

  private Home(Path path) {
    this.path = path;
  }

  /**
   * Names a home, and creates nothing.
   *
   * @param path null for {@code TAPELAKE_HOME}, or {@code ~/.tapelake} if that is not set
   */
  public static Home at(@Nullable Path path) {
    Path absolute = absolute(path == null ? usual() : path);
    if (Files.exists(absolute) && !Files.isDirectory(absolute)) {
      throw new TapelakeException("Cannot use " + absolute + " as a home: it is not a folder.");
    }

    return new Home(absolute);
  }

  /** Absolute. */
  public Path path() {
    return path;
  }

  /**
   * Reads the settings afresh. A missing file or key means the default.
   *
   * @throws TapelakeException if a key is unknown or a value is bad
   */
  public Settings settings() {
    return new Settings(this);
  }

  @Override
  public String toString() {
    return path.toString();
  }

  /** The same for every name of the home, which must exist. */
  Path realPath() {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw Disk.failure("find", path, e);
    }
  }

  /** The detectors' thresholds. The file need not exist. */
  public Path rulesFile() {
    return path.resolve("rules.properties");
  }

  /** Who may see what. The file need not exist. */
  public Path policyFile() {
    return path.resolve("policy.yaml");
  }

  /** Holds the applied policy, the rules that follow from it, and the local Trino's key. */
  Path access() {
    return data().resolve("access");
  }

  Path appliedPolicyFile() {
    return access().resolve("applied.yaml");
  }

  /** Holds the user name that the local Trino knows the owner by. */
  Path ownerFile() {
    return access().resolve("owner.txt");
  }

  Path settingsFile() {
    return path.resolve("tapelake.properties");
  }

  Path secretsFile() {
    return path.resolve("secrets.properties");
  }

  Path data() {
    return path.resolve("data");
  }

  Path log(Daemon service) {
    return path.resolve("logs").resolve(service.id() + ".log");
  }

  /** Holds only what {@code up} makes again. */
  Path run() {
    return path.resolve("run");
  }

  /** A server's working folder, which is emptied whenever it starts. */
  Path run(Daemon service) {
    return run().resolve(service.id());
  }

  /** Holds the digest of the settings that a server was started with. */
  Path settingsDigest(Service service) {
    return run(service).resolve("settings.sha256");
  }

  TapelakeException notRunning(String cause) {
    String word = path.toString();
    String quoted = word.matches("[\\w/.+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    String option = path.equals(absolute(usual())) ? "" : " --home " + quoted;
    return new TapelakeException(
        "Cannot use the stack in %s, as %s: run `tapelake up%s`.".formatted(path, cause, option));
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static Path usual() {
    String named = System.getenv("TAPELAKE_HOME");
    return named == null || named.isEmpty() ? userHome().resolve(".tapelake") : Path.of(named);
  }

  /** The shell's idea of it comes first: the JVM ignores {@code HOME}. */
  static Path userHome() {
    String named = System.getenv("HOME");
    return Path.of(named == null || named.isEmpty() ? System.getProperty("user.home") : named);
  }
}
