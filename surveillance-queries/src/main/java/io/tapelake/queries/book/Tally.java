package io.tapelake.queries.book;

import java.util.Locale;

/** How often something has happened, and when it first did. */
final class Tally {
  long count;
  long firstNs = Long.MAX_VALUE;

  void add(long tsNs) {
    add(1, tsNs);
  }

  void add(long more, long theirFirstNs) {
    count += more;
    this.firstNs = Math.min(firstNs, theirFirstNs);
  }

  /** Such as {@code 3 messages}. */
  String messages() {
    return messages(count);
  }

  static String messages(long number) {
    return String.format(Locale.ROOT, "%,d %s", number, number == 1 ? "message" : "messages");
  }
}
