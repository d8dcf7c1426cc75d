package io.tapelake.queries.tca;

import static java.util.Objects.requireNonNullElse;

import io.tapelake.events.Column;
import io.tapelake.events.Event;
import io.tapelake.queries.day.Fields;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fees that a symbol's fills and corrections state. */
final class Fees {
  /**
   * What one report charges.
   *
   * @param currencies those that it names for its fees
   * @param isRead false if a part has a basis or an amount that is not understood
   */
  record Charge(BigDecimal flat, BigDecimal perUnit, Set<String> currencies, boolean isRead) {
    private Charge plus(@Nullable String amount, boolean isFlat, boolean isPerUnit) {
      BigDecimal value = Fields.parse(amount);
      if (value == null || !(isFlat || isPerUnit)) {
        return new Charge(flat, perUnit, currencies, isRead && amount == null);
      }

      return isFlat
          ? new Charge(flat.add(value), perUnit, currencies, isRead)
          : new Charge(flat, perUnit.add(value), currencies, isRead);
    }
  }

  private record Report(String orderId, String execId) {}

  private final Map<Report, Charge> charges = new HashMap<>();

  /** The first copy to state fees speaks for all. */
  void add(List<Event> copies) {
    String type = Fields.text(copies.get(0), Column.EVENT_TYPE);
    if (!type.equals("FILL") && !type.equals("CORRECTION")) {
      return;
    }

    for (Event stating : copies) {
      if (Stream.of("fee", "12", "137").anyMatch(key -> Fields.extra(stating, key) != null)) {
        Charge charge = charge(stating);
        for (Event copy : copies) {
          charges.put(
              new Report(Fields.text(copy, Column.ORDER_ID), Fields.text(copy, Column.EXEC_ID)),
              charge);
        }

        return;
      }
    }
  }

  @Nullable Charge of(Execution fill) {
    for (String execId : fill.execIds()) {
      for (String orderId : fill.orderIds()) {
        Charge charge = charges.get(new Report(orderId, execId));
        if (charge != null) {
          return charge;
        }
      }
    }

    return null;
  }

  // Senders disagree on whether a percentage of 0.05 is 5% or 0.05%, so none is read.
  private static Charge charge(Event report) {
    Set<String> currencies = new HashSet<>();
    String type = requireNonNullElse(Fields.extra(report, "13"), "3");
    Charge charge =
        new Charge(BigDecimal.ZERO, BigDecimal.ZERO, currencies, true)
            .plus(Fields.extra(report, "fee"), true, false)
            .plus(Fields.extra(report, "12"), type.equals("3"), type.equals("1"));

    // A repeated tag is numbered by itself, so where only some fees have a basis it fits no one.
    List<String> amounts = repeated(report, "137");
    List<String> bases = repeated(report, "891");
    for (int i = 0; i < amounts.size(); i++) {
      String basis = bases.size() == amounts.size() ? bases.get(i) : "";
      boolean isFlat = basis.equals("0") || bases.stream().allMatch("0"::equals);
      charge = charge.plus(amounts.get(i), isFlat, basis.equals("1"));
    }

    currencies.addAll(repeated(report, "479"));
    currencies.addAll(repeated(report, "138"));
    return charge;
  }

  private static List<String> repeated(Event report, String tag) {
    List<String> values = new ArrayList<>();
    List<String> extra = report.strings(Column.EXTRA);
    for (int i = 0; i < extra.size(); i += 2) {
      if (extra.get(i).equals(tag) || extra.get(i).startsWith(tag + "#")) {
        values.add(extra.get(i + 1));
      }
    }

    return values;
  }
}
