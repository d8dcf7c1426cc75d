package io.tapelake.console.desk;

import io.tapelake.console.api.Call;
import io.tapelake.console.api.Parameters;
import io.tapelake.console.api.Refusal;
import io.tapelake.events.TapelakeException;
import io.tapelake.queries.Sight;
import io.tapelake.queries.asof.AsOf;
import io.tapelake.queries.asof.Pins;
import java.time.LocalDate;
import java.util.Collection;
import java.util.function.Supplier;

/** What several routes read from a request. */
final class Inputs {
  private Inputs() {}

  /** Takes a failure to make a value for the request's fault. */
  static <T> T valid(Supplier<T> value) {
    try {
      return value.get();
    } catch (TapelakeException e) {
      throw Refusal.badRequest(String.valueOf(e.getMessage()));
    }
  }

  static AsOf commit(Parameters given, String name) {
    return given.text(name).map(text -> valid(() -> AsOf.parse(text, null))).orElse(AsOf.NOW);
  }

  /** Every attributed row of these comes through Trino as the person. */
  static Pins pins(Call call, AsOf moment, Collection<String> tables) {
    return moment.resolve(call.services().lake(), tables).readThrough(call.trino());
  }

  static LocalDate day(Parameters given) {
    LocalDate day = given.date("date").orElseThrow(() -> Parameters.missing("date"));
    // Nanoseconds since 1970 reach no further.
    if (day.getYear() < 1970 || day.getYear() > 2261) {
      throw Refusal.badRequest("Cannot use `date`: its year is not from 1970 to 2261.");
    }

    return day;
  }

  static Sight sight(Call call) {
    return Sight.of(call.person());
  }
}
