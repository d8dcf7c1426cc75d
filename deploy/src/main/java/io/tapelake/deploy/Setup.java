package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives a home the ports and secrets that it lacks, and keeps all that the user wrote. */
final class Setup {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Setup() {}

  static Settings complete(Home home) {
    Settings settings = home.settings();
    settings.requireOwners();
    Disk.createFolder(home.path());
    checkNotMoved(home);
    addPorts(home, settings);
    addSecrets(home, settings);
    return home.settings();
  }

  /** A copy of a home would read and write the tables of the original. */
  private static void checkNotMoved(Home home) {
    Path record = home.data().resolve("home.txt");
    String here = home.realPath().toString();
    if (!Files.exists(record)) {
      Disk.write(record, here);
      return;
    }

    String first = Disk.read(record);
    if (!first.equals(here) && Files.exists(home.data().resolve(Service.CATALOG.id()))) {
      throw new TapelakeException(
          "Cannot start the stack in %s: its tables record the path %s, so move it back there."
              .formatted(home, first));
    }

    if (!first.equals(here)) {
      Disk.write(record, here);
    }
  }

  private static void addPorts(Home home, Settings settings) {
    if (Key.PORTS.stream().allMatch(settings::has)) {
      return;
    }

    Set<Integer> chosen =
        Key.PORTS.stream().filter(settings::has).map(settings::port).collect(Collectors.toSet());
    int first =
        Ports.freeBlock(home.realPath(), port -> !chosen.contains(port) && Ports.isFree(port));
    StringBuilder lines = new StringBuilder("\n# Ports on 127.0.0.1, chosen for this home.\n");
    for (Key key : Key.PORTS) {
      if (!settings.has(key)) {
        lines.append(key.text()).append('=').append(first + Key.PORTS.indexOf(key)).append('\n');
      }
    }

    append(home.settingsFile(), template(), lines);
  }

  private static void addSecrets(Home home, Settings settings) {
    List<Key> missing = Key.SECRETS.stream().filter(key -> !settings.has(key)).toList();
    if (missing.isEmpty()) {
      return;
    }

    StringBuilder lines = new StringBuilder("\n");
    for (Key key : missing) {
      byte[] secret = new byte[24];
      RANDOM.nextBytes(secret);
      lines.append(key.text()).append('=').append(HexFormat.of().formatHex(secret)).append('\n');
    }

    String header = "# Keep this file private. Any key of tapelake.properties may be set here.\n";
    append(home.secretsFile(), header, lines);
  }

  private static void append(Path file, String ifMissing, CharSequence lines) {
    String text = Files.exists(file) ? Disk.read(file) : ifMissing;
    Disk.write(file, text + (text.endsWith("\n") ? "" : "\n") + lines);
  }

  private static String template() {
    StringBuilder text =
        new StringBuilder(
            """
            # Tapelake's settings. Defaults are shown commented out.
            # The servers read this file when they start: after a change, run `down` and `up`.
            """);
    for (Key key : Key.values()) {
      if (!key.comment().isEmpty()) {
        text.append("\n# %s\n#%s=%s\n".formatted(key.comment(), key.text(), key.fallback()));
      }
    }

    return text
        + """

        # A column filled from a tag. `schema apply` or `up` adds it, with no restart.
        #column.orders.strategy=7001 string

        # An outside Kafka. Any other client property can follow kafka.client.
        #kafka.client.bootstrap.servers=kafka.example.com:9092

        # An outside Iceberg REST catalog. Any other Iceberg property can follow catalog.client.
        #catalog.client.uri=https://catalog.example.com
        """;
  }
}
