package io.tapelake.deploy;

import io.tapelake.access.Policy;
import io.tapelake.access.UserLines;
import io.tapelake.audit.Audit;
import io.tapelake.audit.AuditEvent;
import io.tapelake.events.TapelakeException;
import io.tapelake.trino.Passwords;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A home's people: their lines in the policy, and their passwords. Each change is in force at once.
 */
public final class Users {
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Home home;
  private final Policies policies;

  public Users(Home home) {
    this.home = home;
    this.policies = new Policies(home);
  }

  public static String randomPassword() {
    byte[] secret = new byte[12];
    RANDOM.nextBytes(secret);
    return HexFormat.of().formatHex(secret);
  }

  public Set<String> withPasswords() {
    return PasswordFile.read(home).keySet();
  }

  /**
   * Adds a user, or gives a first password to one whom the policy names.
   *
   * @param roles none to keep those that the policy gives
   */
  public void add(String name, List<String> roles, String password) {
    String hash = hash(password);
    change(
        name,
        hash,
        policy -> {
          boolean isNamed = policy.person(name).isPresent();
          if (!Policy.isName(name)) {
            throw cannot("add", name, "a name has up to 128 letters, digits and . _ @ -");
          } else if (home.settings().reservedNames().contains(name)) {
            throw cannot("add", name, "that is the name of the owner or of a service");
          } else if (isNamed && withPasswords().contains(name)) {
            throw cannot(
                "add", name, "they exist; see `user passwd`, and edit their roles in " + file());
          } else if (isNamed && (roles.isEmpty() || roles.equals(policy.rolesOf(name)))) {
            return policy;
          } else if (isNamed) {
            throw cannot("add", name, file() + " gives them other roles");
          } else if (roles.isEmpty() || !policy.roles().containsAll(roles)) {
            String known =
                policy.roles().isEmpty() ? "none yet" : String.join(", ", policy.roles());
            throw cannot("add", name, "give --role one of the roles in " + file() + ": " + known);
          }

          return parse(UserLines.with(policy.text(), file(), name, roles));
        });
  }

  public void setPassword(String name, String password) {
    change(name, hash(password), policy -> naming(policy, "set the password of", name));
  }

  public void remove(String name) {
    change(
        name,
        null,
        policy ->
            policy.person(name).isEmpty() && withPasswords().contains(name)
                ? policy
                : parse(UserLines.without(naming(policy, "remove", name).text(), file(), name)));
  }

  /** Fails unless {@link #writeHome} may use the folder. */
  public void checkHome(Path folder) {
    PersonalHome.check(folder, home.settings());
  }

  /** Makes a home for a person, which holds none of the services' secrets. */
  public void writeHome(Path folder, String name, String password) {
    PersonalHome.write(folder, home.settings(), name, password);
  }

  private void change(String name, @Nullable String hash, UnaryOperator<Policy> edit) {
    policies.locked(
        () -> {
          // So that an edit by hand is recorded apart from this one.
          Policy before = policies.apply(null);
          Policy after = edit.apply(before);
          Map<String, String> hashes = PasswordFile.read(home);
          String old = hash == null ? hashes.remove(name) : hashes.put(name, hash);
          String password = hash == null ? "none" : old == null ? "set" : "changed";
          try (Audit audit = Audits.open(home, "cli")) {
            audit.record(
                AuditEvent.change(
                    Audits.operator(),
                    "user " + name,
                    describe(before, name, old == null ? "none" : "set"),
                    describe(after, name, password)));
          }

          PasswordFile.write(home, hashes);
          if (!after.text().equals(before.text())) {
            Disk.write(home.policyFile(), after.text());
          }

          return policies.apply(null);
        });
  }

  private static String describe(Policy policy, String name, String password) {
    return "roles: " + policy.rolesOf(name) + ", password: " + password;
  }

  /** HTTP's basic authentication garbles other characters, and settings lose outer spaces. */
  private static String hash(String password) {
    if (!password.matches("[!-~][ -~]{10,254}[!-~]") || password.contains("${")) {
      throw new TapelakeException(
          "Cannot use that password: give 12 to 256 printable ASCII characters, with no space at either end and no ${.");
    }

    return Passwords.hash(password);
  }

  private Policy naming(Policy policy, String verb, String name) {
    if (policy.person(name).isEmpty()) {
      throw cannot(verb, name, file() + " has no such user");
    }

    return policy;
  }

  private Policy parse(String text) {
    return Policy.parse(text, file(), home.settings().reservedNames());
  }

  private String file() {
    return home.policyFile().toString();
  }

  private static TapelakeException cannot(String verb, String name, String cause) {
    return new TapelakeException("Cannot " + verb + " " + name + ": " + cause + ".");
  }
}
