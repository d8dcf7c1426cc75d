package io.tapelake.queries.book;

import java.util.List;

/** What is known to be missing from a book. */
public record Completeness(List<Caveat> caveats) {
  public Completeness {
    caveats = List.copyOf(caveats);
  }

  public boolean isComplete() {
    return caveats.isEmpty();
  }

  /** Whether the book was still complete at an earlier instant of its day. */
  public boolean isCompleteAt(long tsNs) {
    return caveats.stream().allMatch(caveat -> tsNs < caveat.fromNs());
  }

  public List<String> sentences() {
    return caveats.stream().map(Caveat::sentence).toList();
  }
}
