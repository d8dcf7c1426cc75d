package io.tapelake.deploy;

import io.tapelake.access.Policy;
import io.tapelake.access.TrinoRules;
import io.tapelake.events.TapelakeException;
import io.tapelake.trino.Passwords;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts a home's policy into force: records it, keeps a copy, and writes Trino's rules. */
public final class Policies {
  static final String RULES = "tapelake-rules.properties";

  // A process can hold a file's lock only once.
  private static final Object TURN = new Object();
  private static boolean isLocked;

  private final Home home;
  private final Settings settings;
  private final String source;

  public Policies(Home home) {
    this(home, home.settings(), "cli");
  }

  Policies(Home home, Settings settings, String source) {
    settings.requireOwners();
    this.home = home;
    this.settings = settings;
    this.source = source;
  }

  /**
   * Reads a policy, and changes nothing.
   *
   * @param draft null for the home's own
   */
  public Policy check(@Nullable Path draft) {
    if (draft != null && !Files.isRegularFile(draft)) {
      throw new TapelakeException("Cannot read " + draft + ": there is no such file.");
    }

    return draft == null ? settings.policyFile().read() : settings.policyFile().read(draft);
  }

  /**
   * Returns once the local Trino's next query will obey it.
   *
   * @param draft takes the place of the home's policy if it is good; null for the home's own
   */
  public Policy apply(@Nullable Path draft) {
    return locked(
        () -> {
          Policy policy = check(draft);
          if (draft != null) {
            record(settings.policyFile().current());
            Disk.write(home.policyFile(), policy.text());
          }

          enforce(policy);
          return policy;
        });
  }

  /**
   * Writes what an outside Trino needs.
   *
   * @param etc where that Trino will see the folder {@code etc}
   * @param spool where it is to leave audit events
   */
  public void export(Path folder, String etc, String spool) {
    Policy policy = check(null);
    if (settings.isLocal(Service.TRINO)) {
      throw new TapelakeException(
          "Cannot export the policy of %s: set trino.url and trino.client.user to the outside Trino and its service user."
              .formatted(home));
    }

    if (settings.values().text(Key.MASK_SECRET).length() < 32) {
      throw settings.bad(Key.MASK_SECRET, "set it to at least 32 random characters");
    }

    record(policy);
    Disk.write(folder.resolve("etc").resolve(RULES), rules(policy));
    TrinoPlugin.write(folder, settings, etc + "/" + RULES, spool);
  }

  /** Applies the home's policy or else the last good one, and then says what is wrong. */
  Optional<String> applyOrKeep() {
    return locked(
        () -> {
          Policy policy;
          String fault = null;
          try {
            policy = check(null);
          } catch (TapelakeException e) {
            fault = e.getMessage() + " The last good policy stands.";
            policy = settings.policyFile().applied();
          }

          if (fault == null) {
            enforce(policy);
          } else {
            Disk.write(rulesFile(home), rules(policy));
          }

          return Optional.ofNullable(fault);
        });
  }

  static Path rulesFile(Home home) {
    return home.access().resolve(RULES);
  }

  /** One change at a time, among all processes. */
  <T> T locked(Supplier<T> change) {
    Path file = home.access().resolve("lock");
    Disk.createFolder(home.access());
    synchronized (TURN) {
      if (isLocked) {
        return change.get();
      }

      try (FileChannel lock =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        isLocked = true;
        return change.get();
      } catch (IOException e) {
        throw Disk.failure("lock", file, e);
      } finally {
        isLocked = false;
      }
    }
  }

  private void enforce(Policy policy) {
    String rules = rules(policy);
    record(policy);
    Disk.write(home.appliedPolicyFile(), policy.text());
    Disk.write(rulesFile(home), rules);
  }

  private void record(Policy policy) {
    Audits.state(home, source, "policy.yaml", policy.text());
  }

  private String rules(Policy policy) {
    Map<String, String> lines = new HashMap<>(TrinoRules.of(policy));
    PasswordFile.read(home)
        .forEach(
            (user, hash) -> {
              if (policy.person(user).isPresent()) {
                lines.put("password." + user, hash);
              }
            });
    String owner = settings.ownerName();
    String given = settings.values().under(Key.TRINO_CLIENT).get("password");
    lines.put("version", "1");
    lines.put("owner", owner);
    lines.put("console", settings.isLocal(Service.TRINO) ? TrinoGate.CONSOLE_USER : owner);
    if (given != null) {
      lines.put("password." + owner, Passwords.hashOfService(given));
    }

    if (settings.isLocal(Service.TRINO) && settings.has(Key.TRINO_OWNER_SECRET)) {
      String secret = settings.secret(Key.TRINO_OWNER_SECRET);
      lines.putIfAbsent("password." + owner, Passwords.hashOfService(secret));
      lines.put(
          "password." + TrinoGate.CONSOLE_USER,
          Passwords.hashOfService(TrinoGate.consolePassword(settings)));
    }

    return "# Made from policy.yaml. Changes here are lost.\n"
        + PropertiesText.of(lines)
        + "complete=true\n";
  }
}
