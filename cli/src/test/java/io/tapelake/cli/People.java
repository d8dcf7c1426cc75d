package io.tapelake.cli;

import static io.tapelake.cli.SharedStack.run;

import io.tapelake.deploy.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Adds to the shared stack's policy, and leaves what other classes put there. */
final class People {
  private People() {}

  /**
   * Sets one line under {@code roles}, {@code users} or {@code tables}, as an editor would.
   *
   * @param value such as {@code {desks: [EQ], permissions: [cases]}}
   */
  static void edit(String section, String name, String value) throws IOException {
    Path file = Home.at(SharedStack.home()).policyFile();
    String text = Files.exists(file) ? Files.readString(file) : "";
    String rest = text.replaceAll("(?m)^  " + name + ":.*\n", "");
    String head = section + ":\n";
    String lines = head + "  " + name + ": " + value + "\n";
    Files.writeString(file, rest.contains(head) ? rest.replace(head, lines) : rest + lines);
  }

  /** Gives a user a role of their own and a home in the folder, and returns their password. */
  static String add(String name, String role, Path home) throws IOException {
    edit("roles", name + "-role", role);
    edit("users", name, "[" + name + "-role]");
    String row = run("user", "passwd", name, "--generate", "--write-home", home).lines().get(1);
    return row.substring(row.indexOf(',') + 1);
  }
}
