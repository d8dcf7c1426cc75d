package io.tapelake.deploy;

import io.tapelake.trino.Passwords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The hashes of people's passwords, a line of {@code USER=HASH} each. */
final class PasswordFile {
  private PasswordFile() {}

  static Path of(Home home) {
    return home.path().resolve("passwords.properties");
  }

  /** A damaged line is no password, and must not hold up a change that takes access away. */
  static Map<String, String> read(Home home) {
    Map<String, String> hashes = new TreeMap<>();
    List<String> lines = Files.exists(of(home)) ? Disk.read(of(home)).lines().toList() : List.of();
    for (String line : lines) {
      String[] parts = line.strip().split("=", 2);
      if (parts.length == 2 && !line.startsWith("#") && Passwords.isHash(parts[1])) {
        hashes.put(parts[0], parts[1]);
      }
    }

    return hashes;
  }

  static void write(Home home, Map<String, String> hashes) {
    StringBuilder text = new StringBuilder("# Salted hashes. `tapelake user` writes this file.\n");
    hashes.forEach((user, hash) -> text.append(user).append('=').append(hash).append('\n'));
    Disk.write(of(home), text.toString());
  }
}
