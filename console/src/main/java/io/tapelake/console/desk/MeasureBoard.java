package io.tapelake.console.desk;

import io.tapelake.access.Person;
import io.tapelake.alerting.MeasureJson;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The latest running measure of each account, symbol and currency. Any thread may use it. */
final class MeasureBoard {
  private static final Comparator<Entry> LARGEST_FIRST =
      Comparator.comparing((Entry entry) -> entry.amount("exposure").abs())
          .reversed()
          .thenComparing(entry -> entry.amount("ts_ns"));

  /** A null matches all. */
  record Filter(@Nullable String desk, @Nullable String symbol, int limit) {}

  /** Of all measures that fit, and not only those within the limit. */
  record Total(
      @Nullable String currency, int positions, BigDecimal netExposure, BigDecimal grossExposure) {
    Total plus(Total other) {
      return new Total(
          currency,
          positions + other.positions,
          netExposure.add(other.netExposure),
          grossExposure.add(other.grossExposure));
    }
  }

  /**
   * What one person is shown.
   *
   * @param desks those of all the measures that they may see
   */
  record View(
      List<Map<String, @Nullable Object>> measures, List<Total> totals, List<String> desks) {}

  private record Entry(Map<String, @Nullable Object> values) {
    @Nullable String text(String name) {
      return (String) values.get(name);
    }

    BigDecimal amount(String name) {
      return values.get(name) instanceof BigDecimal number ? number : BigDecimal.ZERO;
    }
  }

  private final Map<List<@Nullable Object>, Entry> entries = new ConcurrentHashMap<>();
  private final AtomicLong version = new AtomicLong();

  /** Takes a record of the topic. One that adds up several desks names none. */
  void put(String json) {
    Map<String, @Nullable Object> values = MeasureJson.values(json);
    entries.put(
        Arrays.asList(values.get("account"), values.get("symbol"), values.get("currency")),
        new Entry(values));
    version.incrementAndGet();
  }

  /** Rises with each change. */
  long version() {
    return version.get();
  }

  View view(Person person, Filter filter) {
    List<Entry> fitting = new ArrayList<>();
    Set<String> desks = new TreeSet<>();
    Map<String, Total> totals = new TreeMap<>();
    for (Entry entry : entries.values()) {
      String desk = entry.text("desk");
      if (!person.sees(desk)) {
        continue;
      }

      if (desk != null) {
        desks.add(desk);
      }

      if (fits(filter.desk(), desk) && fits(filter.symbol(), entry.text("symbol"))) {
        fitting.add(entry);
        String currency = entry.text("currency");
        // Amounts in no known currency are not added up.
        BigDecimal exposure = currency == null ? BigDecimal.ZERO : entry.amount("exposure");
        totals.merge(
            Objects.requireNonNullElse(currency, ""),
            new Total(currency, 1, exposure, exposure.abs()),
            Total::plus);
      }
    }

    return new View(
        fitting.stream()
            .sorted(LARGEST_FIRST)
            .limit(filter.limit())
            .map(entry -> shown(entry, person))
            .toList(),
        List.copyOf(totals.values()),
        List.copyOf(desks));
  }

  private static boolean fits(@Nullable String wanted, @Nullable String value) {
    return wanted == null || wanted.equals(value);
  }

  private static Map<String, @Nullable Object> shown(Entry entry, Person person) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>(entry.values());
    if (!person.seesClients()) {
      values.put("account", null);
    }

    return values;
  }
}
