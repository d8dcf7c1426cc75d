package io.tapelake.provisioning;

/**
 * One step that was taken in Polaris, or that a dry run would take.
 *
 * @param object such as {@code principal lake_trino}
 * @param before what it had, or empty. Like {@code after}, it never holds a secret
 */
public record Change(Action action, String object, String before, String after) {
  public enum Action {
    CREATE,
    UPDATE,
    DELETE,
    GRANT,
    REVOKE
  }

  public static Change create(String object, String after) {
    return new Change(Action.CREATE, object, "", after);
  }

  static Change delete(String object) {
    return new Change(Action.DELETE, object, "", "");
  }

  static Change grant(String holder, String right) {
    return new Change(Action.GRANT, holder, "", right);
  }

  static Change revoke(String holder, String right) {
    return new Change(Action.REVOKE, holder, right, "");
  }
}
