package io.tapelake.deploy;

import io.tapelake.events.TapelakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;

/** A home that holds only where Trino and the console are, and one person's name and password. */
final class PersonalHome {
  private static final String TRUST = "SSLTrustStorePath";
  private static final String CERTIFICATE = "trino.crt";

  private PersonalHome() {}

  static void check(Path folder, Settings owners) {
    Home home = Home.at(folder);
    if (!Disk.list(home.path()).isEmpty() && !home.settings().isPersonal()) {
      throw new TapelakeException(
          "Cannot make a home in " + home + ": it is neither empty nor a person's home.");
    }

    lines(owners);
  }

  static void write(Path folder, Settings owners, String name, String password) {
    check(folder, owners);
    Home home = Home.at(folder);
    Map<String, String> lines = lines(owners);
    lines.put(Key.TRINO_CLIENT + "user", name);
    // By a relative name, so that the folder can be handed over.
    String trusted = lines.replace(Key.TRINO_CLIENT + TRUST, CERTIFICATE);
    Disk.write(home.settingsFile(), PropertiesText.of(lines));
    Disk.write(
        home.secretsFile(), PropertiesText.of(Map.of(Key.TRINO_CLIENT + "password", password)));
    if (trusted != null) {
      try {
        Files.copy(
            Path.of(trusted),
            home.path().resolve(CERTIFICATE),
            StandardCopyOption.REPLACE_EXISTING);
      } catch (IOException e) {
        throw Disk.failure("copy " + trusted + " to", home.path(), e);
      }
    }
  }

  private static Map<String, String> lines(Settings owners) {
    Map<String, String> lines = new HashMap<>();
    lines.put(Key.PERSONAL.text(), "true");
    lines.put(Key.TRINO_URL.text(), owners.address(Service.TRINO));
    if (owners.has(Key.CONSOLE_URL)) {
      lines.put(Key.CONSOLE_URL.text(), owners.values().text(Key.CONSOLE_URL));
    } else if (owners.has(Key.CONSOLE_PORT)) {
      lines.put(
          Key.CONSOLE_URL.text(),
          "http://" + Settings.LOOPBACK + ":" + owners.port(Key.CONSOLE_PORT));
    }

    // A store that has a password may hold the service's key as well, so only PEM is passed on.
    String trusted = owners.trinoProperties().getProperty(TRUST);
    if (trusted != null && isCertificatesOnly(Disk.read(Path.of(trusted)))) {
      lines.put(Key.TRINO_CLIENT + TRUST, trusted);
    }

    if (owners.has(Key.TIME_ZONE)) {
      lines.put(Key.TIME_ZONE.text(), owners.values().text(Key.TIME_ZONE));
    }

    return lines;
  }

  private static boolean isCertificatesOnly(String file) {
    return file.contains("-----BEGIN CERTIFICATE-----") && !file.contains("PRIVATE KEY");
  }
}
