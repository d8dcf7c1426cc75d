package io.tapelake.trino;

import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What Tapelake has worked out from the policy, as Java properties. Whatever they omit is refused.
 *
 * <pre>
 * owner, console        user names; the second may impersonate people
 * password.USER         a hash
 * desks.PERSON          a row filter over the column desk, or "all"
 * clients.PERSON        "clear" lifts the masks
 * audit.PERSON          "true" opens the table audit
 * rows.TABLE            everyone, own-desks or all-desks
 * column.TABLE.COLUMN   "clear", or the SQL of a mask
 * </pre>
 */
record Rules(Map<String, String> lines) {
  static final Rules NONE = new Rules(Map.of());

  /** The last line tells a whole file from the start of one. */
  static Rules of(Properties file) {
    if (!"1".equals(file.getProperty("version")) || !"true".equals(file.getProperty("complete"))) {
      throw new IllegalArgumentException("it is cut short, or is not of version 1");
    }

    Map<String, String> lines = new HashMap<>();
    file.stringPropertyNames().forEach(key -> lines.put(key, file.getProperty(key)));
    return new Rules(Map.copyOf(lines));
  }

  boolean isOwner(String user) {
    return user.equals(lines.get("owner"));
  }

  boolean isConsole(String user) {
    return user.equals(lines.get("console"));
  }

  boolean isPerson(String user) {
    return lines.containsKey("desks." + user);
  }

  @Nullable String password(String user) {
    return lines.get("password." + user);
  }

  boolean seesClients(String user) {
    return isOwner(user) || "clear".equals(lines.get("clients." + user));
  }

  boolean isUnrestricted(String user) {
    return seesAllDesks(user) && seesClients(user);
  }

  /** The table is one of {@code lake.surveillance}, or a metadata table such as orders$files. */
  boolean mayRead(String user, String table) {
    if (isAudit(table)) {
      return isOwner(user) || (isUnrestricted(user) && "true".equals(lines.get("audit." + user)));
    }

    return isUnrestricted(user) || (isPerson(user) && lines.containsKey("rows." + table));
  }

  /** Null if the user gets every row. */
  @Nullable String filter(String user, String table) {
    String rows = lines.get("rows." + table);
    if (!mayRead(user, table)) {
      return "false";
    } else if (seesAllDesks(user) || "everyone".equals(rows)) {
      return null;
    }

    return "own-desks".equals(rows) ? lines.get("desks." + user) : "false";
  }

  /** Null if the user gets the stored value. */
  @Nullable String mask(String user, String table, String column) {
    String mask = lines.getOrDefault("column." + table + "." + column, "NULL");
    if (isUnrestricted(user) || mask.equals("clear")) {
      return null;
    }

    // No filter vouches that the free text of a row which everyone gets is not another desk's.
    boolean mayBeOthers = mask.equals("NULL") && !"own-desks".equals(lines.get("rows." + table));
    return seesClients(user) && !mayBeOthers ? null : mask;
  }

  static boolean isAudit(String table) {
    return table.equals("audit") || table.startsWith("audit$");
  }

  private boolean seesAllDesks(String user) {
    return isOwner(user) || "all".equals(lines.get("desks." + user));
  }

  @Override
  public String toString() {
    return "Rules";
  }
}
