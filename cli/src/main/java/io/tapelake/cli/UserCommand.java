package io.tapelake.cli;

import io.tapelake.access.Person;
import io.tapelake.access.Policy;
import io.tapelake.deploy.Policies;
import io.tapelake.deploy.Users;
import io.tapelake.events.TapelakeException;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "user", description = "Adds, lists and removes the people who may sign in.")
final class UserCommand extends Subcommand {
  /** A password is never an argument, which other users of the machine could see. */
  static final class PasswordOptions {
    @Option(
        names = "--generate",
        description =
            "Makes up the password. Otherwise it is asked for, or read from standard input.")
    boolean generate;

    @Option(
        names = "--write-home",
        paramLabel = "DIR",
        description = "Also makes a home for the person, with the password in it.")
    @Nullable Path home;
  }

  @Override
  public Integer call() {
    return list();
  }

  @Command(name = "list", description = "Lists the people of the policy, and what each may see.")
  int list() {
    Policy policy = new Policies(tapelake.home()).check(null);
    Set<String> withPasswords = new Users(tapelake.home()).withPasswords();
    try (ResultPrinter printer = tapelake.printer()) {
      printer.start(List.of("user", "roles", "desks", "clients", "permissions", "has_password"));
      for (Person person : policy.people()) {
        printer.add(
            Arrays.asList(
                person.name(),
                sorted(policy.rolesOf(person.name())),
                person.seesAllDesks() ? "all" : sorted(person.desks()),
                person.seesClients() ? "clear" : "masked",
                sorted(person.permissions()).toLowerCase(Locale.ROOT),
                withPasswords.contains(person.name())));
      }
    }

    return ExitCode.OK;
  }

  @Command(name = "add", description = "Adds a person to the policy, and gives them a password.")
  int add(
      @Parameters(paramLabel = "NAME") String name,
      @Option(
              names = "--role",
              paramLabel = "ROLE",
              split = ",",
              description = "A role of policy.yaml. Leave it out if that file names the user.")
          @Nullable List<String> roles,
      @Mixin PasswordOptions options)
      throws IOException {
    Users users = new Users(tapelake.home());
    give(
        users,
        name,
        options,
        password -> users.add(name, roles == null ? List.of() : roles, password));
    return ExitCode.OK;
  }

  @Command(name = "passwd", description = "Gives a person a new password.")
  int passwd(@Parameters(paramLabel = "NAME") String name, @Mixin PasswordOptions options)
      throws IOException {
    Users users = new Users(tapelake.home());
    give(users, name, options, password -> users.setPassword(name, password));
    return ExitCode.OK;
  }

  @Command(name = "remove", description = "Takes a person out of the policy, with their password.")
  int remove(@Parameters(paramLabel = "NAME") String name) {
    new Users(tapelake.home()).remove(name);
    tapelake.terminal().say("Removed " + name + ".");
    return ExitCode.OK;
  }

  private void give(Users users, String name, PasswordOptions options, Consumer<String> change)
      throws IOException {
    Path home = options.home;
    if (home != null) {
      users.checkHome(home);
    }

    String password = options.generate ? Users.randomPassword() : typed();
    change.accept(password);
    tapelake.terminal().say("Set the password of " + name + ".");
    if (options.generate) {
      try (ResultPrinter printer = tapelake.printer()) {
        printer.start(List.of("user", "password"));
        printer.add(Arrays.asList(name, password));
      }
    }

    if (home != null) {
      users.writeHome(home, name, password);
      tapelake.terminal().say("Their home is " + home + ". Only they should be able to read it.");
    }
  }

  @SuppressWarnings("SystemConsoleNull") // It is null on Java 17.
  private String typed() throws IOException {
    Console console = System.console();
    if (!tapelake.terminal().interactive()) {
      String line = tapelake.terminal().in().readLine();
      return line == null ? "" : line;
    } else if (console == null) {
      throw new TapelakeException(
          "Cannot hide a password while the output is redirected: pipe it in, or give --generate.");
    }

    char[] first = console.readPassword("Password: ");
    if (first == null || !Arrays.equals(first, console.readPassword("Again: "))) {
      throw new TapelakeException("Cannot set the password: the two differ.");
    }

    return new String(first);
  }

  private static String sorted(Collection<?> items) {
    return items.stream().map(Object::toString).sorted().collect(Collectors.joining(", "));
  }
}
