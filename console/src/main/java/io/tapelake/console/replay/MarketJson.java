package io.tapelake.console.replay;

import io.tapelake.detection.Side;
import io.tapelake.events.Decimals;
import io.tapelake.queries.book.BookAt;
import io.tapelake.queries.book.BookEvent;
import io.tapelake.queries.book.Caveat;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.Level;
import io.tapelake.queries.book.Profile;
import io.tapelake.queries.book.Reel;
import io.tapelake.queries.book.RestingOrder;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Books as the API gives them, with decimals in place of hundred-millionths. */
final class MarketJson {
  record Rung(Side side, BigDecimal price, BigDecimal quantity, int orders) {}

  record Order(long venueOrderId, Side side, BigDecimal price, BigDecimal quantity) {}

  record Book(String venue, List<Rung> levels, List<String> remarks, List<Caveat> caveats) {}

  record Start(long tsNs, int step, List<Rung> levels, List<Order> orders, List<String> remarks) {}

  record Frame(
      long tsNs,
      int step,
      @Nullable Long sequence,
      String eventType,
      @Nullable Side side,
      @Nullable BigDecimal price,
      @Nullable BigDecimal quantity,
      @Nullable Long venueOrderId,
      @Nullable Long previousVenueOrderId,
      @Nullable Long matchId,
      List<Rung> changes,
      @Nullable Order resting,
      @Nullable List<String> remarks) {}

  record Page(
      String venue,
      Start start,
      List<Frame> events,
      boolean hasEarlier,
      boolean hasLater,
      List<Caveat> caveats) {}

  /** Each level is a price and a quantity, since a chart has thousands. */
  record Sample(
      long tsNs,
      int events,
      BigDecimal volume,
      List<List<BigDecimal>> bids,
      List<List<BigDecimal>> offers) {}

  record Venue(String venue, List<Sample> samples, List<Caveat> caveats) {}

  private MarketJson() {}

  static Book book(Instrument instrument, List<Level> levels, BookAt found) {
    return new Book(
        instrument.venue(), rungs(levels), found.book().remarks(), found.completeness().caveats());
  }

  static Page page(Instrument instrument, Reel reel) {
    return new Page(
        instrument.venue(),
        new Start(
            reel.start().tsNs(),
            reel.start().step(),
            rungs(reel.levels()),
            reel.orders().stream().map(MarketJson::order).toList(),
            reel.remarks()),
        reel.frames().stream().map(MarketJson::frame).toList(),
        reel.hasEarlier(),
        reel.hasLater(),
        reel.completeness().caveats());
  }

  static Venue venue(Instrument instrument, Profile profile) {
    return new Venue(
        instrument.venue(),
        profile.samples().stream().map(MarketJson::sample).toList(),
        profile.completeness().caveats());
  }

  private static Sample sample(Profile.Sample sample) {
    return new Sample(
        sample.tsNs(),
        sample.events(),
        exact(sample.volume()),
        pairs(sample.levels(), Side.BUY),
        pairs(sample.levels(), Side.SELL));
  }

  private static List<List<BigDecimal>> pairs(List<Level> levels, Side side) {
    return levels.stream()
        .filter(level -> level.side() == side)
        .map(level -> List.of(exact(level.price()), exact(level.quantity())))
        .toList();
  }

  private static Frame frame(Reel.Frame frame) {
    BookEvent event = frame.event();
    RestingOrder resting = frame.resting();
    return new Frame(
        event.tsNs(),
        frame.position().step(),
        known(event.sequence()),
        event.type(),
        event.side(),
        event.price() == BookEvent.NONE ? null : exact(event.price()),
        event.quantity() == BookEvent.NONE ? null : exact(event.quantity()),
        known(event.reference()),
        known(event.previousReference()),
        known(event.matchId()),
        rungs(frame.changes()),
        resting == null ? null : order(resting),
        frame.remarks());
  }

  private static List<Rung> rungs(List<Level> levels) {
    return levels.stream()
        .map(at -> new Rung(at.side(), exact(at.price()), exact(at.quantity()), at.orders()))
        .toList();
  }

  private static Order order(RestingOrder order) {
    return new Order(
        order.reference(), order.side(), exact(order.price()), exact(order.quantity()));
  }

  private static BigDecimal exact(long hundredMillionths) {
    return Decimals.toBigDecimal(hundredMillionths);
  }

  private static @Nullable Long known(long number) {
    return number == BookEvent.NONE ? null : number;
  }
}
