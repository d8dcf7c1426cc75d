package io.tapelake.queries.book;

/**
 * Follows one symbol's replay. The book is always the same object, and changes with each event, so
 * copy what you keep.
 */
@FunctionalInterface
public interface BookListener {
  /** Called once, with the book just before the window. */
  default void start(Book before) {}

  /** Called before each event of the window is applied. False ends the replay there. */
  default boolean wants(BookEvent next, Book before) {
    return true;
  }

  /** Called for each of the symbol's rows in the window, trades and notices too, in feed order. */
  void event(BookEvent event, Book after);

  /** Called once, with the book at the window's end. */
  default void end(Book last, Completeness completeness) {}
}
