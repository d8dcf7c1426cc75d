package io.tapelake.fix;

import org.jspecify.annotations.Nullable;

/**
 * The orders of which nothing more is expected, longest idle first. Each holds its own links, since
 * a set of so many would cost every message a cache miss.
 */
final class IdleChains {
  private @Nullable Chain oldest;
  private @Nullable Chain newest;
  private int size;

  int size() {
    return size;
  }

  @Nullable Chain oldest() {
    return oldest;
  }

  /** The order must not be here already. */
  void add(Chain chain) {
    chain.idleBefore = newest;
    if (newest == null) {
      this.oldest = chain;
    } else {
      newest.idleAfter = chain;
    }

    this.newest = chain;
    size++;
  }

  /** Ignores an order that is not here. */
  void remove(Chain chain) {
    Chain before = chain.idleBefore;
    Chain after = chain.idleAfter;
    if (before == null && chain != oldest) {
      return;
    }

    if (before == null) {
      this.oldest = after;
    } else {
      before.idleAfter = after;
    }

    if (after == null) {
      this.newest = before;
    } else {
      after.idleBefore = before;
    }

    chain.idleBefore = null;
    chain.idleAfter = null;
    size--;
  }
}
