package io.tapelake.access;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** A client of the catalog, and the tables and views that it may use. To write includes to read. */
public record Engine(String name, Tables read, Tables write) {
  /** The jobs, the console and the owner's commands. */
  public static final String TAPELAKE = "tapelake";

  public static final String TRINO = "trino";
  public static final String READER = "reader";

  static final String AUDIT = "audit";

  /**
   * All tables and views of the schema, or some.
   *
   * @param names in order, and empty if all
   */
  public record Tables(boolean all, Set<String> names) {
    public static final Tables ALL = new Tables(true, Set.of());
    public static final Tables NONE = new Tables(false, Set.of());

    public Tables {
      names = Collections.unmodifiableSet(new TreeSet<>(names));
    }

    public boolean contains(String table) {
      return all || names.contains(table);
    }

    @Override
    public String toString() {
      return all ? "all" : names.isEmpty() ? "none" : String.join(" ", names);
    }
  }

  public boolean mayRead(String table) {
    return read.contains(table) || write.contains(table);
  }

  /** Covers creating, changing and dropping. Whatever {@link #write} says, one engine audits. */
  public boolean mayWrite(String table) {
    return write.contains(table) && (name.equals(TAPELAKE) || !table.equalsIgnoreCase(AUDIT));
  }
}
