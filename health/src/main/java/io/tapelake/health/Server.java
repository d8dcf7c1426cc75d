package io.tapelake.health;

import java.nio.file.Path;

/**
 * How one server of the stack is.
 *
 * @param state a few words, such as {@code running}
 */
public record Server(String name, boolean healthy, String state, String address, Path log) {
  /** Whether it is known to have no process, so that there is no use in waiting for it. */
  boolean isGone() {
    return state.equals("stopped") || state.equals("died");
  }

  Row row() {
    return new Row(Kind.SERVICE, name)
        .set(Figure.HEALTHY, healthy)
        .set(Figure.STATE, state)
        .set(Figure.ADDRESS, address)
        .set(Figure.LOG, log.toString());
  }
}
