package io.tapelake.console.replay;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.events.Symbols;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import io.tapelake.queries.book.TradingDay;
import java.time.LocalDate;
import java.util.List;

/** The symbol and the window that a request asks about. Both ends are included. */
record Stretch(String symbol, long fromNs, long toNs) {
  private static final long LONGEST_NS = 25 * 3600 * 1_000_000_000L;

  // The end of 2261, after which the next midnight may not fit.
  private static final long LAST_NS = 9_214_646_400_000_000_000L;

  static Stretch of(Parameters query) {
    return of(query, time(query, "from"), time(query, "to"));
  }

  static Stretch of(Parameters query, long fromNs, long toNs) {
    if (toNs < fromNs || toNs - fromNs > LONGEST_NS) {
      throw Refusal.badRequest("Cannot use `to`: it is not within 25 hours after `from`.");
    }

    return new Stretch(Symbols.canonical(query.required("symbol")), fromNs, toNs);
  }

  static long time(Parameters query, String name) {
    long ns = query.nanos(name).orElseThrow(() -> Parameters.missing(name));
    if (ns < 0 || ns > LAST_NS) {
      throw Refusal.badRequest("Cannot use `" + name + "`: it is not from 1970 to 2261.");
    }

    return ns;
  }

  /** The commits that {@code as_of} names, or the current ones, to be read as the person. */
  static Pins pins(Call call, String... tables) {
    AsOf commit = call.query().text("as_of").map(text -> AsOf.parse(text, null)).orElse(AsOf.NOW);
    return commit.resolve(call.services().lake(), List.of(tables)).readThrough(call.trino());
  }

  /** A book lasts one such day. */
  LocalDate date() {
    return TradingDay.of(fromNs).date();
  }
}
