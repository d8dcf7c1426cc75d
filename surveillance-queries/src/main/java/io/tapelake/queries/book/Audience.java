package io.tapelake.queries.book;

/** Follows a symbol for a listener, which hears only of the events in its window. */
final class Audience extends Follower {
  private final BookListener listener;
  private final long fromNs;
  private final long lastSequence;
  private long throughNs;
  private boolean hasStarted;
  private boolean isOver;

  /** At {@code throughNs}, it stops before the first event with a number above the last. */
  Audience(Book book, BookListener listener, long fromNs, long throughNs, long lastSequence) {
    super(book);
    this.listener = listener;
    this.fromNs = fromNs;
    this.throughNs = throughNs;
    this.lastSequence = lastSequence;
  }

  @Override
  void take(BookEvent event) {
    isOver |= event.tsNs() == throughNs && event.sequence() > lastSequence;
    if (event.tsNs() < fromNs && !isOver) {
      book.apply(event);
    } else if (!isOver) {
      start();
      if (listener.wants(event, book)) {
        listener.event(book.apply(event), book);
      } else {
        this.isOver = true;
        this.throughNs = event.tsNs();
      }
    }
  }

  boolean isOver() {
    return isOver;
  }

  /** The window's end, or the time of the event that the listener did not want. */
  long throughNs() {
    return throughNs;
  }

  BookAt end(Completeness completeness) {
    start();
    listener.end(book, completeness);
    return new BookAt(book, completeness);
  }

  private void start() {
    if (!hasStarted) {
      this.hasStarted = true;
      listener.start(book);
    }
  }
}
