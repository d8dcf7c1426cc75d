package io.tapelake.simulator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The books of all symbols. Each call changes at most one of them and writes exactly one message.
 */
final class Exchange {
  // In ten-thousandths of continuous trading, after Nasdaq's whole day of 2019-12-30.
  private static final int ADDS = 4480;
  private static final int DELETES = ADDS + 4325;
  private static final int REPLACES = DELETES + 825;
  private static final int EXECUTIONS = REPLACES + 217;
  private static final int CANCELS = EXECUTIONS + 102;

  private static final int DEEPEST_SIDE = 5000;
  private static final int ENGINES = 4;
  private static final List<String> PARTICIPANTS =
      List.of("MM01", "MM02", "MM03", "MM04", "BD11", "BD12", "BD13");

  private final SplittableRandom random;
  private final ItchWriter out;
  private final List<Book> books = new ArrayList<>();

  // Like Nasdaq's, references rise within each matching engine but not across them.
  private final long[] references = new long[ENGINES];
  private long match;

  Exchange(Listings listings, SplittableRandom random, ItchWriter out) {
    this.random = random;
    this.out = out;
    listings.alphabetical().forEach(listing -> books.add(new Book(listing.openingPrice())));
    Arrays.setAll(references, engine -> engine);
  }

  void act(Listings.Listing listing) throws IOException {
    Book book = book(listing);
    if (random.nextInt(25) == 0) {
      book.wander(random);
    }

    int action = random.nextInt(10_000);
    if (action >= CANCELS) {
      hiddenTrade(listing);
      return;
    }

    int bids = book.side(true).size();
    int asks = book.side(false).size();
    boolean fuller = random.nextInt(bids + asks + 2) <= bids;
    if (bids + asks < 3 || (action < ADDS && Math.max(bids, asks) < DEEPEST_SIDE)) {
      add(listing, !fuller);
      return;
    }

    boolean stale = book.isStale(true) || book.isStale(false);
    boolean buy = stale ? book.isStale(true) : asks == 0 || (bids > 0 && fuller);
    List<Book.Order> side = book.side(buy);
    boolean executes = action >= REPLACES && action < EXECUTIONS;
    double depth = stale || executes ? 0 : random.nextDouble() * random.nextDouble();
    int index = side.size() - 1 - (int) (depth * side.size());
    if (executes) {
      execute(listing, side);
    } else if (action >= EXECUTIONS && side.get(index).shares > 1) {
      Book.Order order = side.get(index);
      int shares = 1 + random.nextInt(order.shares - 1);
      order.shares -= shares;
      out.begin('X', listing.locate()).u64(order.reference).u32(shares).end();
    } else if (action >= DELETES && action < REPLACES) {
      Book.Order old = side.remove(index);
      Book.Order order =
          open(listing, buy, random.nextInt(4) == 0 ? Listings.drawShares(random) : old.shares);
      out.begin('U', listing.locate())
          .u64(old.reference)
          .u64(order.reference)
          .u32(order.shares)
          .u32(order.price)
          .end();
    } else {
      out.begin('D', listing.locate()).u64(side.remove(index).reference).end();
    }
  }

  void imbalance(Listings.Listing listing, char auction) throws IOException {
    int price = book(listing).fairPrice();
    char direction = "BSN".charAt(random.nextInt(3));
    int pressure =
        direction == 'N' ? 0 : (direction == 'B' ? 1 : -1) * random.nextInt(6) * Listings.TICK;
    out.begin('I', listing.locate())
        .u64(auctionShares())
        .u64(direction == 'N' ? 0 : auctionShares())
        .code(direction)
        .stock(listing.symbol())
        .u32(price + 2 * pressure)
        .u32(price + pressure)
        .u32(price)
        .code(auction)
        .code('L')
        .end();
  }

  void cross(Listings.Listing listing, char auction) throws IOException {
    out.begin('Q', listing.locate(), trackingNumber())
        .u64(auctionShares())
        .stock(listing.symbol())
        .u32(book(listing).fairPrice())
        .u64(nextMatch())
        .code(auction)
        .end();
  }

  private void add(Listings.Listing listing, boolean buy) throws IOException {
    Book.Order order = open(listing, buy, Listings.drawShares(random));
    boolean attributed = random.nextInt(74) == 0;
    out.begin(attributed ? 'F' : 'A', listing.locate())
        .u64(order.reference)
        .code(buy ? 'B' : 'S')
        .u32(order.shares)
        .stock(listing.symbol())
        .u32(order.price);
    if (attributed) {
      out.text(PARTICIPANTS.get(random.nextInt(PARTICIPANTS.size())));
    }

    out.end();
  }

  private Book.Order open(Listings.Listing listing, boolean buy, int shares) {
    // The gaps stand for hidden and immediate orders, which take a reference but never show.
    int engine = listing.locate() % ENGINES;
    references[engine] += ENGINES * (1 + (long) random.nextExponential());
    Book.Order order =
        new Book.Order(references[engine], book(listing).drawPrice(buy, random), shares);
    book(listing).insert(buy, order);
    return order;
  }

  private void execute(Listings.Listing listing, List<Book.Order> side) throws IOException {
    Book.Order order = side.get(side.size() - 1);
    int shares = random.nextInt(4) == 0 ? 1 + random.nextInt(order.shares) : order.shares;
    order.shares -= shares;
    if (order.shares == 0) {
      side.remove(side.size() - 1);
    }

    boolean withPrice = random.nextInt(60) == 0;
    out.begin(withPrice ? 'C' : 'E', listing.locate(), trackingNumber())
        .u64(order.reference)
        .u32(shares)
        .u64(nextMatch());
    if (withPrice) {
      int improvement = side == book(listing).side(true) ? Listings.TICK / 2 : -Listings.TICK / 2;
      out.code('Y').u32(order.price + improvement);
    }

    out.end();
  }

  private void hiddenTrade(Listings.Listing listing) throws IOException {
    int price = book(listing).fairPrice() + random.nextInt(3) * Listings.TICK / 2;
    out.begin('P', listing.locate(), trackingNumber())
        .u64(0)
        .code('B')
        .u32(Listings.drawShares(random))
        .stock(listing.symbol())
        .u32(price)
        .u64(nextMatch())
        .end();
  }

  private long auctionShares() {
    return 1L + random.nextInt(1000 << random.nextInt(10));
  }

  private int trackingNumber() {
    return 2 * (1 + (int) random.nextExponential());
  }

  private long nextMatch() {
    match += 1 + random.nextInt(3);
    return match;
  }

  private Book book(Listings.Listing listing) {
    return books.get(listing.locate() - 1);
  }
}
