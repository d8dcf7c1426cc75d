package io.tapelake.access;

import io.tapelake.access.Engine.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a policy. What a role or an engine leaves out, it does not get. */
final class PolicyParser {
  private static final List<Mask> OWN_MASKS = List.of(Mask.CLEAR, Mask.PSEUDONYM, Mask.HIDDEN);
  // The console serves these without Trino too, so a mask of the file's own would not hold.
  private static final Pattern READ_DIRECTLY =
      Pattern.compile(
          "(current_)?alerts|market_data|quotes|bars|book_checkpoints|commits|receipts"
              + "|(reference_)?(instruments|calendars)");
  private static final Map<String, Yaml> BUILT_IN = builtIn();

  private PolicyParser() {}

  static Policy parse(String text, String source, Set<String> reserved) {
    Yaml file =
        Yaml.parse(text, source)
            .withOnly(List.of("version", "roles", "users", "engines", "tables"));
    if (!file.get("version").isAbsent() && !file.get("version").is("1")) {
      throw file.get("version").bad("this release reads only version 1.");
    }

    Map<String, Person> roles = new LinkedHashMap<>();
    file.get("roles").entries().values().forEach(role -> roles.put(name(role), role(role)));
    Map<String, List<String>> users = new HashMap<>();
    for (Yaml user : file.get("users").entries().values()) {
      if (reserved.contains(name(user))) {
        throw user.name().bad(user.name().quoted() + " is the name of the owner or of a service.");
      }

      if (user.items().isEmpty()) {
        throw user.name().bad("give the user at least one role.");
      }

      users.put(
          name(user),
          user.items().stream().map(role -> role.oneOf("role", roles.keySet())).toList());
    }

    return new Policy(text, roles, users, engines(file.get("engines")), tables(file.get("tables")));
  }

  private static Person role(Yaml role) {
    role.withOnly(List.of("desks", "clients", "permissions"));
    boolean all = role.get("desks").is("all");
    Set<String> desks = new HashSet<>();
    for (Yaml desk : all ? List.<Yaml>of() : role.get("desks").items()) {
      if (desk.text().length() > 256 || desk.text().chars().anyMatch(Character::isISOControl)) {
        throw desk.bad("a desk's name has up to 256 characters, and no control characters.");
      }

      desks.add(desk.text());
    }

    Yaml clients = role.get("clients");
    boolean clear =
        !clients.isAbsent() && clients.oneOf("choice", List.of("masked", "clear")).equals("clear");
    Set<Permission> permissions = new HashSet<>();
    for (Yaml item : role.get("permissions").items()) {
      Permission permission = item.constant("permission", Permission.values());
      if (permission == Permission.AUDIT && !(all && clear)) {
        throw item.bad(
            "the audit table holds everyone's SQL, so this role needs `desks: all` and `clients: clear`.");
      }

      permissions.add(permission);
    }

    return new Person(name(role), all, desks, clear, permissions);
  }

  private static Map<String, Engine> engines(Yaml given) {
    Map<String, Engine> engines = new HashMap<>();
    engines.put(Engine.TAPELAKE, new Engine(Engine.TAPELAKE, Tables.ALL, Tables.ALL));
    engines.put(Engine.TRINO, new Engine(Engine.TRINO, Tables.ALL, Tables.ALL));
    engines.put(Engine.READER, new Engine(Engine.READER, Tables.ALL, Tables.NONE));
    for (Yaml entry : given.entries().values()) {
      entry.withOnly(List.of("read", "write"));
      Engine engine = new Engine(name(entry), grant(entry.get("read")), grant(entry.get("write")));
      if (engine.name().equals(Engine.TAPELAKE)) {
        if (!engine.write().all()) {
          throw entry.name().bad("tapelake keeps the records, so it needs `write: all`.");
        }
      } else if (engine.write().names().contains(Engine.AUDIT)) {
        throw entry.get("write").bad("only tapelake may write audit.");
      }

      engines.put(engine.name(), engine);
    }

    return engines;
  }

  private static Tables grant(Yaml tables) {
    if (tables.is("all") || tables.is("none")) {
      return tables.is("all") ? Tables.ALL : Tables.NONE;
    }

    return new Tables(
        false, tables.items().stream().map(PolicyParser::sqlName).collect(Collectors.toSet()));
  }

  private static Map<String, Exposure> tables(Yaml given) {
    Map<String, Yaml> own = given.entries();
    for (Yaml table : own.values()) {
      List<String> keys = new ArrayList<>(OWN_MASKS.stream().map(Yaml::word).toList());
      if (READ_DIRECTLY.matcher(sqlName(table.name())).matches()) {
        keys.retainAll(List.of(Yaml.word(Mask.CLEAR)));
      } else if (!BUILT_IN.containsKey(table.name().text())) {
        keys.addAll(List.of("rows", "like"));
        if (table.withOnly(keys).get("rows").isAbsent() && table.get("like").isAbsent()) {
          throw table
              .name()
              .bad(
                  "there is no built-in table %s, so give its `rows` or `like`.%s"
                      .formatted(
                          table.name().quoted(), table.name().guess(BUILT_IN.keySet()).orElse("")));
        }
      }

      table.withOnly(keys);
    }

    Map<String, Exposure> tables = new HashMap<>();
    BUILT_IN.keySet().forEach(name -> tables.put(name, exposure(name, own)));
    own.keySet().forEach(name -> tables.put(name, exposure(name, own)));
    return tables;
  }

  /** The file's own lines come last, and so reach the views that are like their table. */
  private static Exposure exposure(String name, Map<String, Yaml> own) {
    Exposure.Rows rows = Exposure.Rows.UNRESTRICTED;
    Map<String, Mask> columns = new HashMap<>();
    for (Yaml table : Arrays.asList(BUILT_IN.get(name), own.get(name))) {
      if (table == null) {
        continue;
      }

      if (!table.get("like").isAbsent()) {
        Exposure model = exposure(table.get("like").oneOf("table", BUILT_IN.keySet()), own);
        rows = model.rows();
        columns.putAll(model.columns());
      }

      if (!table.get("rows").isAbsent()) {
        rows = table.get("rows").constant("choice", Exposure.Rows.values());
      }

      Set<String> named = new HashSet<>();
      for (Mask mask : Mask.values()) {
        for (Yaml column : table.get(Yaml.word(mask)).items()) {
          if (!named.add(sqlName(column))) {
            throw column.bad("the column " + column.quoted() + " is given twice.");
          }

          columns.put(column.text(), mask);
        }
      }
    }

    return new Exposure(rows, columns);
  }

  private static String name(Yaml entry) {
    if (!Policy.isName(entry.name().text())) {
      throw entry
          .name()
          .bad(entry.name().quoted() + " is not a name: use up to 128 letters, digits and . _ @ -");
    }

    return entry.name().text();
  }

  private static String sqlName(Yaml name) {
    if (!name.text().matches("[a-z_][a-z0-9_]{0,127}")) {
      throw name.bad(name.quoted() + " is not a table or column: use a-z, digits and '_'.");
    }

    return name.text();
  }

  private static Map<String, Yaml> builtIn() {
    try (InputStream in = PolicyParser.class.getResourceAsStream("tables.yaml")) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
      return Yaml.parse(text, "tables.yaml").entries();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
