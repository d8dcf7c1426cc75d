package io.tapelake.provisioning;

import java.util.SortedSet;
import java.util.TreeSet;

/** The names in the lake's schema. */
public record Contents(SortedSet<String> tables, SortedSet<String> views) {
  public static Contents none() {
    return new Contents(new TreeSet<>(), new TreeSet<>());
  }

  public boolean has(String name) {
    return tables.contains(name) || views.contains(name);
  }
}
