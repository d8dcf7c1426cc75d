package io.tapelake.benchmarks.itch;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;

/** A hash of books that depends on the order of all in them. Units are those of ITCH. */
final class BookDigest {
  /** The books at one point in the day. */
  record State(long orders, long hash) {}

  private final HashStream64 hash = Hashing.komihash5_0().hashStream();
  private long orders;

  private BookDigest() {}

  static State of(Books books) {
    BookDigest digest = new BookDigest();
    books.describe(digest);
    return new State(digest.orders, digest.hash.getAsLong());
  }

  void level(int locate, boolean buy, long price, long shares, int orderCount) {
    hash.putInt(locate).putBoolean(buy).putLong(price).putLong(shares).putInt(orderCount);
  }

  void order(long reference, long price, long shares) {
    hash.putLong(reference).putLong(price).putLong(shares);
    orders++;
  }
}
