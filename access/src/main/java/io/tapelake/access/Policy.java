package io.tapelake.access;

import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Who may see and do what. It never changes: {@link PolicyFile} gives the current one. */
public final class Policy {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,127}");

  private final String text;
  private final NavigableMap<String, Person> roles;
  private final NavigableMap<String, List<String>> users;
  private final NavigableMap<String, Engine> engines;
  private final NavigableMap<String, Exposure> tables;

  /** A role is held as the person who has no other. */
  Policy(
      String text,
      Map<String, Person> roles,
      Map<String, List<String>> users,
      Map<String, Engine> engines,
      Map<String, Exposure> tables) {
    this.text = text;
    this.roles = new TreeMap<>(roles);
    this.users = new TreeMap<>(users);
    this.engines = new TreeMap<>(engines);
    this.tables = new TreeMap<>(tables);
  }

  /** The policy of a home without a file: no people, and the usual engines. */
  public static Policy ownerOnly() {
    return parse("", "", Set.of());
  }

  /**
   * Reads a policy file's text.
   *
   * @param source names the file in errors
   * @param reserved the owner's and the services' user names, which no person may have
   * @throws io.tapelake.events.TapelakeException with the line and the cause
   */
  public static Policy parse(String text, String source, Set<String> reserved) {
    return PolicyParser.parse(text, source, reserved);
  }

  /** Whether a user, a role or an engine could have this name. */
  public static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  /** The file as it was written. */
  public String text() {
    return text;
  }

  /** By name, with {@code tapelake}, {@code trino} and {@code reader} always among them. */
  public Collection<Engine> engines() {
    return List.copyOf(engines.values());
  }

  /** One that the policy does not name may do nothing. */
  public Engine engine(String name) {
    return engines.getOrDefault(name, new Engine(name, Engine.Tables.NONE, Engine.Tables.NONE));
  }

  public List<String> roles() {
    return List.copyOf(roles.keySet());
  }

  /** A user's roles; none for a stranger. */
  public List<String> rolesOf(String user) {
    return users.getOrDefault(user, List.of());
  }

  /** By name. */
  public List<Person> people() {
    return users.keySet().stream().map(this::combine).toList();
  }

  public Optional<Person> person(String name) {
    return users.containsKey(name) ? Optional.of(combine(name)) : Optional.empty();
  }

  /** What restricted people see of each table and view that the policy knows, by name. */
  public NavigableMap<String, Exposure> tables() {
    return new TreeMap<>(tables);
  }

  private Person combine(String user) {
    List<Person> held = rolesOf(user).stream().map(roles::get).toList();
    Set<String> desks = new HashSet<>();
    Set<String> clearDesks = new HashSet<>();
    Set<Permission> permissions = EnumSet.noneOf(Permission.class);
    for (Person role : held) {
      desks.addAll(role.desks());
      permissions.addAll(role.permissions());
      if (role.seesClients()) {
        clearDesks.addAll(role.desks());
      }
    }

    // A mask covers a whole column, so a role that lifts it on one desk must not lift it on others.
    boolean all = held.stream().anyMatch(Person::seesAllDesks);
    boolean seesClients =
        held.stream().anyMatch(Person::isUnrestricted)
            || (!all && !desks.isEmpty() && clearDesks.containsAll(desks));
    return new Person(user, all, all ? Set.of() : desks, seesClients, permissions);
  }
}
