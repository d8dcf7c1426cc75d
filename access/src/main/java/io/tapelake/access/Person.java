package io.tapelake.access;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A user, with all that the policy's roles give them.
 *
 * @param seesAllDesks also covers the rows that have no desk
 * @param seesClients whether client identifiers are shown unmasked
 */
public record Person(
    String name,
    boolean seesAllDesks,
    Set<String> desks,
    boolean seesClients,
    Set<Permission> permissions) {
  public Person {
    desks = Set.copyOf(desks);
    permissions = Set.copyOf(permissions);
  }

  public boolean sees(@Nullable String desk) {
    return seesAllDesks || (desk != null && desks.contains(desk));
  }

  /** Whether no row is hidden and no value masked. */
  public boolean isUnrestricted() {
    return seesAllDesks && seesClients;
  }

  public boolean may(Permission permission) {
    return permissions.contains(permission);
  }
}
