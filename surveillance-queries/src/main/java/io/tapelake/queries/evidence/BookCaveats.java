package io.tapelake.queries.evidence;

import com.fasterxml.jackson.databind.JsonNode;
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
    List<String> caveats = new ArrayList<>();
    for (Instrument instrument : instruments) {
      String name = "The book of " + instrument.symbol() + " at " + instrument.venue();
      for (String why : market.book(instrument, endNs).completeness().sentences()) {
        caveats.add(name + " is in doubt. " + why);
      }

      // The engine applies such a row to the order that it knows, where a pack drops the order.
      if (contents.market().stream().anyMatch(row -> isOfUnknownOrder(row, instrument))) {
        caveats.add(name + " may lack orders that their feed's decoder did not know.");
      }

      Ladders ladders = new Ladders(contents);
      long startNs = Math.max(exhibit.fromNs(), new TradingDay(exhibit.tradingDate()).firstNs());
      for (long ns : List.of(Math.min(startNs, endNs), endNs)) {
        Ladders.Ladder ladder = ladders.at(ns).get(instrument.venue());
        BookAt engine = market.book(instrument, ns);
        if (!agree(engine.book().bids(), ladder == null ? Map.of() : ladder.bids())
            || !agree(engine.book().asks(), ladder == null ? Map.of() : ladder.offers())) {
          caveats.add(
              name + " is not the one that `tapelake book` gives at " + Json.time(ns) + ".");
        }
      }
    }

    return caveats;
  }

  private static boolean isOfUnknownOrder(JsonNode row, Instrument instrument) {
    return Json.text(row, "venue").equals(instrument.venue())
        && Json.texts(row.path("flags")).contains("UNKNOWN_ORDER");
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
