package io.tapelake.queries.evidence;

import io.tapelake.detection.Levels;
import io.tapelake.events.Decimals;
import io.tapelake.queries.book.BookAt;
import io.tapelake.queries.book.Instrument;
import io.tapelake.queries.book.MarketView;
import io.tapelake.queries.book.TradingDay;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Asks the book engine how far a pack's books can be trusted, and whether it agrees with them. */
final class BookCaveats {
  private BookCaveats() {}

  static List<String> of(MarketView market, Contents contents) {
    Set<Instrument> instruments = new LinkedHashSet<>();
    Stream.concat(contents.resting().stream(), contents.market().stream())
        .forEach(
            row ->
                instruments.add(new Instrument(Json.text(row, "venue"), Json.text(row, "symbol"))));

    Exhibit exhibit = contents.exhibit();
    long endNs = Math.min(exhibit.toNs(), new TradingDay(exhibit.tradingDate()).lastNs());
    Map<String, Ladders.Ladder> ladders = new Ladders(contents).at(endNs);
    List<String> caveats = new ArrayList<>();
    for (Instrument instrument : instruments) {
      String name = "The book of " + instrument.symbol() + " at " + instrument.venue();
      BookAt engine = market.book(instrument, endNs);
      engine.completeness().sentences().forEach(why -> caveats.add(name + " is in doubt. " + why));
      Ladders.Ladder ladder = ladders.get(instrument.venue());
      if (!agree(engine.book().bids(), ladder == null ? Map.of() : ladder.bids())
          || !agree(engine.book().asks(), ladder == null ? Map.of() : ladder.offers())) {
        caveats.add(
            name + " is not the one that `tapelake book` gives at " + Json.time(endNs) + ".");
      }
    }

    return caveats;
  }

  private static boolean agree(Levels levels, Map<BigDecimal, Ladders.Level> side) {
    return levels.size() == side.size()
        && IntStream.range(0, levels.size())
            .allMatch(
                i -> {
                  Ladders.Level level = side.get(Decimals.toBigDecimal(levels.price(i)));
                  return level != null
                      && level.quantity().compareTo(Decimals.toBigDecimal(levels.quantity(i))) == 0;
                });
  }
}
